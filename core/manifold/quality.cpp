#include "core/manifold/quality.hpp"

#include <algorithm>
#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/base/random.hpp"
#include "core/base/reductions.hpp"
#include "core/base/standardize.hpp"
#include "core/manifold/exact_search.hpp"

namespace causalfold {

namespace {

/// Estimates how many points are nearer to one than another is, from a sample of the others.
class RankEstimator {
 public:
  RankEstimator(const Originals& originals, std::span<const Node> others)
      : originals_(&originals), others_(rows_of(others)) {}

  /// A row for each of the points, with its reduced distances to the sample.
  [[nodiscard]] Matrix distances_from(std::span<const Node> points) const {
    const ShiftedRows& values = originals_->values;
    const std::vector<Node> rows = rows_of(points);
    Matrix distances(std::ssize(rows), std::ssize(others_));
    if (originals_->metric == Metric::precomputed) {
      for (Index i = 0; i < distances.rows(); ++i) {
        for (Index j = 0; j < distances.cols(); ++j) distances(i, j) = values(rows[i], others_[j]);
      }
      return distances;
    }
    constexpr Index cached_cols = 128;
    std::vector<double> earlier;
    const std::span<double> sums(distances.data(), distances.rows() * distances.cols());
    for (Index first = 0; first < values.cols(); first += cached_cols) {
      const Index width = std::min(cached_cols, values.cols() - first);
      if (first > 0) earlier.assign(sums.begin(), sums.end());
      RightFactor(values.select(others_, first, width).view().transposed())
          .measure(values.select(rows, first, width).view(), norm_of(originals_->metric),
                   sums.data());
      std::ranges::transform(earlier, sums, sums.begin(), std::plus{});
    }
    return distances;
  }

  /// By how much the ranks of its neighbors exceed their number. `distances` is the point's row.
  [[nodiscard]] double excess_of(Node point, std::span<const Entry> neighbors,
                                 std::span<double> distances) const {
    const Node row = originals_->rows[point];
    auto sampled = static_cast<double>(others_.size());
    if (const auto own = std::ranges::lower_bound(others_, row);
        own != others_.end() && *own == row) {
      distances[own - others_.begin()] = INFINITY;
      --sampled;
    }
    const double weight = static_cast<double>(originals_->rows.size() - 1) / sampled;
    double excess = 0;
    for (const Entry& neighbor : neighbors) {
      // The two sums round differently, and a tie must not count as nearer.
      const double limit = between(row, originals_->rows[neighbor.column]) * (1 - 1e-11);
      const auto nearer = static_cast<double>(count_below(distances, limit));
      excess += std::max(0.0, weight * nearer + 1 - static_cast<double>(neighbors.size()));
    }
    return excess;
  }

 private:
  [[nodiscard]] std::vector<Node> rows_of(std::span<const Node> points) const {
    std::vector<Node> rows(points.size());
    std::ranges::transform(points, rows.begin(),
                           [&](Node point) { return originals_->rows[point]; });
    return rows;
  }

  [[nodiscard]] double between(Node a, Node b) const {
    const ShiftedRows& rows = originals_->values;
    if (originals_->metric == Metric::precomputed) return rows(a, b);
    const auto sum = [&]<Norm Kind>() {
      return sum_over(rows.cols(),
                      [&](Index j) { return distance_term<Kind>(rows(a, j) - rows(b, j)); });
    };
    return originals_->metric == Metric::manhattan ? sum.operator()<Norm::manhattan>()
                                                   : sum.operator()<Norm::euclidean>();
  }

  const Originals* originals_;
  std::vector<Node> others_;  ///< Their rows, ascending.
};

}  // namespace

std::optional<double> trustworthiness(Backend& backend, const Originals& originals,
                                      const Matrix& coordinates, const TrustOptions& options,
                                      Monitor& monitor) {
  constexpr Index most_steps = 25'000'000;
  constexpr Index sample_size = 500;
  const Index count = std::ssize(originals.rows);
  const Index dims = originals.metric == Metric::precomputed ? 1 : originals.values.cols();
  const Index k = std::min(options.k, (count - 1) / 2);
  if (originals.values.cols() == 0 || k < 1) return std::nullopt;
  monitor.begin_phase("quality");

  const Index most_pairs = most_steps / (k + dims);
  Random random(options.seed);
  const std::vector<Node> points =
      random_sample(count, count * count <= most_pairs ? count : sample_size, random);
  const RankEstimator ranks(
      originals,
      random_sample(count, std::max(most_pairs / std::ssize(points), sample_size / 2), random));
  const SparseRows shown =
      ExactSearch(backend, points_of(coordinates), Norm::euclidean, std::ssize(points), monitor)
          .around(points, {k});

  // Each task gathers the sample anew, which takes longer in more dimensions.
  const Index chunk = RightFactor::tile_rows * std::clamp<Index>(dims / 3, 4, 21);
  std::vector<double> excess(points.size());
  parallel_for(
      backend.resources().threads, ceil_divide(std::ssize(points), chunk), 1, [&](Index task) {
        const Index first = task * chunk;
        const auto some =
            std::span(points).subspan(first, std::min(chunk, std::ssize(points) - first));
        Matrix distances = ranks.distances_from(some);
        for (Index i = 0; i < distances.rows(); ++i)
          excess[first + i] = ranks.excess_of(some[i], shown.row(first + i), distances.row(i));
      });
  const double mean =
      std::accumulate(excess.begin(), excess.end(), 0.0) / static_cast<double>(excess.size());
  return 1 - 2 * mean / static_cast<double>(k * (2 * count - 3 * k - 1));
}

std::vector<double> residual_variance(const DistanceSample& sample, const Matrix& coordinates) {
  std::vector<std::pair<Node, Node>> pairs;
  std::vector<double> given;
  for (Index i = 0; i < std::ssize(sample.rows); ++i) {
    for (Index j = 0; j < std::ssize(sample.cols); ++j) {
      if (sample.rows[i] == sample.cols[j]) continue;
      pairs.emplace_back(sample.rows[i], sample.cols[j]);
      given.push_back(sample.distances(i, j));
    }
  }
  if (given.empty() || standardize(given) == 0) return {};
  std::vector<double> squares(pairs.size());
  std::vector<double> shown(pairs.size());
  std::vector<double> result;
  for (Index c = 0; c < coordinates.cols(); ++c) {
    for (Index i = 0; i < std::ssize(pairs); ++i) {
      squares[i] += distance_term<Norm::euclidean>(coordinates(pairs[i].first, c) -
                                                   coordinates(pairs[i].second, c));
      shown[i] = std::sqrt(squares[i]);
    }
    const double r = standardize(shown) == 0 ? 0 : sum_over(std::ssize(given), [&](Index i) {
      return given[i] * shown[i];
    });
    result.push_back(std::max(0.0, 1 - r * r));
  }
  return result;
}

}  // namespace causalfold
