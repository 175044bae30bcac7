#include "core/manifold/learning/kmeans.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/learning/groups.hpp"
#include "core/manifold/learning/regrouping.hpp"
#include "core/manifold/space.hpp"

namespace causalfold {
namespace {

constexpr LloydOptions while_growing{.most_steps = 2};
constexpr LloydOptions while_trading{.most_steps = 20, .tolerance = 1e-3};

/// In many dimensions the last steps each gain less. Few points can go on until none moves.
LloydOptions at_the_end(const PointSet& points) {
  constexpr Index few = 5000;
  return {.most_steps = 300,
          .tolerance = points.count <= few ? 0 : 4e-5 / static_cast<double>(points.dims)};
}

/// Whether the values are finite and their distances within single precision, so that they need no
/// scaled copy.
bool has_moderate_scale(const Matrix& data, int threads) {
  constexpr double limit = 1e12;
  std::atomic<bool> is_large = false;
  parallel_for(threads, data.rows(), ceil_divide(1 << 16, data.cols() + 1), [&](Index i) {
    const double square = squared_distance(data.row(i).data(), data.data(), data.cols());
    if (!(square < limit * limit)) is_large = true;
  });
  const auto is_tiny = [](double value) { return std::abs(value) < 1 / limit; };
  return !is_large && !std::all_of(data.data(), data.data() + data.rows() * data.cols(), is_tiny) &&
         std::ranges::all_of(data.row(0), [](double value) { return std::abs(value) < limit; });
}

struct WeightedSample {
  Matrix rows;
  std::vector<double> weights;

  [[nodiscard]] WeightedPoints points() const { return {points_of(rows), weights}; }
};

/// About `size` points, each with its inverse chance as its weight. Half of the chance goes by the
/// distance from the point's mean, and half to all clusters alike, so that a few far points count.
WeightedSample telling_sample(const PointSet& points, const Partition& rough, Index size,
                              Random& random, const Resources& resources) {
  std::vector<double> errors(points.count);
  parallel_for(resources.threads, points.count, 4096, [&](Index i) {
    errors[i] =
        squared_distance(points.row(i), rough.means.row(rough.cluster_of[i]).data(), points.dims);
  });
  const double inertia = std::accumulate(errors.begin(), errors.end(), 1e-300);
  std::vector<double> parts(rough.means.rows());
  for (const Node cluster : rough.cluster_of) parts[cluster] += static_cast<double>(parts.size());

  std::vector<Node> chosen;
  std::vector<double> weights;
  double due = uniform_between(0, 1, random);
  for (Node i = 0; i < points.count; ++i) {
    const double share = (errors[i] / inertia + 1 / parts[rough.cluster_of[i]]) / 2;
    const double chance = std::min(1.0, share * static_cast<double>(size));
    due -= chance;
    if (due > 0) continue;
    due += 1;
    chosen.push_back(i);
    weights.push_back(1 / chance);
  }
  return {select_rows(points, chosen, resources), std::move(weights)};
}

class PartitionSearch {
 public:
  PartitionSearch(Backend& backend, const KMeansOptions& options, Monitor& monitor)
      : backend_(&backend),
        monitor_(&monitor),
        clusters_(options.clusters),
        random_(options.seed),
        regrouping_(backend, random_, monitor) {}

  [[nodiscard]] Partition run(const PointSet& points, std::optional<int> restarts) {
    const Resources& resources = backend_->resources();
    const Index sample_size =
        std::clamp<Index>((1 << 20) / points.dims, 1024, 4096) + 48 * clusters_;
    const WeightedPoints all{points};
    Matrix centers;
    if (points.count <= 3 * sample_size) {
      centers = best_centers(all, from_scratch(all), restarts.value_or(cheap_restarts(all, all)));
    } else {
      const Matrix uniform =
          select_rows(points, random_sample(points.count, sample_size / 2, random_), resources);
      const Partition rough = settle(all, from_scratch({points_of(uniform)}).means, {1});
      const WeightedSample sample = telling_sample(points, rough, sample_size, random_, resources);
      const WeightedPoints some = sample.points();
      centers = best_centers(some, grown(some, settle(some, rough.means, while_growing)),
                             restarts.value_or(cheap_restarts(some, all)));
    }
    monitor_->begin_phase("settling clusters");
    return grown(all, settle(all, centers, at_the_end(all)), at_the_end(all));
  }

 private:
  /// As many as cost no time to speak of, or less than the steps on all points.
  [[nodiscard]] int cheap_restarts(const PointSet& searched, const PointSet& all) const {
    constexpr Index free_products = 10'000'000;
    const Index for_free =
        free_products / (searched.count * (clusters_ + 8) * (searched.dims + 16));
    // In few dimensions those steps are few, and among many clusters luck evens out.
    const Index beside_steps = all.count / searched.count / (all.dims < 16 ? 24 : 4);
    return static_cast<int>(
        std::clamp<Index>(std::max(for_free, std::min(beside_steps, 100 / clusters_)), 1, 10));
  }

  [[nodiscard]] Partition settle(const WeightedPoints& points, const Matrix& centers,
                                 const LloydOptions& options) const {
    return lloyd(points, centers, options, backend_->resources(), *monitor_);
  }

  [[nodiscard]] Partition from_scratch(const WeightedPoints& points) {
    return grown(points, settle(points, copy_of({points.rows, 1, points.dims, 0, 1}), {1}));
  }

  /// Until it has all clusters, or no more distinct points.
  [[nodiscard]] Partition grown(const WeightedPoints& points, Partition partition,
                                const LloydOptions& options = while_growing) {
    constexpr int most_failures = 3;
    for (int failures = 0; partition.means.rows() < clusters_ && failures < most_failures;) {
      const Index count = partition.means.rows();
      const Index target = std::min(clusters_, count + ceil_divide(count, 2));
      partition = settle(points, regrouping_.centers(points, partition, target), options);
      failures += static_cast<int>(partition.means.rows() <= count);
    }
    return partition;
  }

  [[nodiscard]] Partition traded(const WeightedPoints& points, Partition best) {
    // Where all clusters are equally far apart, a round may peel off just one.
    const Index most_rounds = 12 + clusters_;
    constexpr int most_idle = 2;
    constexpr double least_gain = 2e-3;
    for (int round = 0, idle = 0; round < most_rounds && idle < most_idle; ++round) {
      Partition next = settle(points, regrouping_.centers(points, best, clusters_), while_trading);
      idle = next.inertia < (1 - least_gain) * best.inertia ? 0 : idle + 1;
      if (next.inertia < best.inertia) best = std::move(next);
    }
    return best;
  }

  [[nodiscard]] Matrix best_centers(const WeightedPoints& points, Partition first, int restarts) {
    Partition best = traded(points, std::move(first));
    for (int restart = 1; restart < restarts; ++restart) {
      Partition next = traded(points, from_scratch(points));
      if (next.inertia < best.inertia) best = std::move(next);
    }
    return std::move(best.means);
  }

  Backend* backend_;
  Monitor* monitor_;
  Index clusters_;
  Random random_;
  Regrouping regrouping_;
};

}  // namespace

void KMeansOptions::validate(Index rows) const {
  require_option(clusters >= 1, "--clusters must be at least 1", clusters);
  require_option(
      clusters <= rows,
      fmt::format("with {}, --clusters can be at most {}", format_count(rows, "row"), rows),
      clusters);
  if (restarts) require_option(*restarts >= 1, "--restarts must be at least 1", *restarts);
}

Partition search_partition(Backend& backend, const PointSet& points, const KMeansOptions& options,
                           Monitor& monitor) {
  monitor.begin_phase("searching for clusters");
  return PartitionSearch(backend, options, monitor).run(points, options.restarts);
}

void require_distinct_for(Index clusters, Index distinct) {
  require_option(clusters <= distinct,
                 fmt::format("with {}, --clusters can be at most {}",
                             format_count(distinct, "distinct point"), distinct),
                 clusters);
}

Partition kmeans(Backend& backend, const Matrix& data, const KMeansOptions& options,
                 Monitor& monitor) {
  options.validate(data.rows());
  monitor.begin_phase("preparing");
  std::optional<Space> scaled;
  if (!has_moderate_scale(data, backend.resources().threads))
    scaled.emplace(data.view(), Metric::euclidean, backend.resources());
  const double unit = scaled ? scaled->unit() : 1;
  Partition partition =
      search_partition(backend, scaled ? scaled->points() : points_of(data), options, monitor);
  require_distinct_for(options.clusters, partition.means.rows());
  partition.means = select_rows(points_of(partition.means), number_by_size(partition.cluster_of),
                                backend.resources());
  for (Index c = 0; c < options.clusters; ++c) {
    for (double& value : partition.means.row(c)) value *= unit;
  }
  partition.inertia *= unit * unit;
  return partition;
}

}  // namespace causalfold
