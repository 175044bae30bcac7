#include "core/manifold/near_rules.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/base/error.hpp"
#include "core/base/input_rows.hpp"
#include "core/base/parallel.hpp"
#include "core/manifold/affinities.hpp"
#include "core/manifold/exact_search.hpp"
#include "core/manifold/local_fits.hpp"

namespace causalfold {
namespace {

void mix(const Matrix& coordinates, std::span<const Entry> shares, std::span<double> out) {
  double total = 0;
  std::ranges::fill(out, 0);
  for (const auto& [share, point] : shares) {
    total += share;
    for (Index c = 0; c < coordinates.cols(); ++c) out[c] += share * coordinates(point, c);
  }
  for (double& value : out) value /= total;
}

/// Nystrom's extension of a random walk's eigenvectors.
class Averaging {
 public:
  Averaging(const Placement& placement, const Matrix& coordinates)
      : coordinates_(&coordinates),
        sharpness_(placement.number("sharpness")),
        gains_(placement.array("gains", 1, coordinates.cols()).row(0)) {
    if (placement.arrays.contains("factors"))
      factors_ = placement.array("factors", 1, coordinates.rows()).row(0);
    if (!placement.arrays.contains("widths")) return;
    widths_ = placement.array("widths", 1, coordinates.rows()).row(0);
    width_rank_ = placement.count("width_rank", 1, coordinates.rows());
  }

  void operator()(std::span<Entry> near, std::span<double> out) const {
    const double own_width = near[std::min(width_rank_, std::ssize(near)) - 1].value;
    for (auto& [value, point] : near)
      value *= value * sharpness_ / (widths_.empty() ? 1 : own_width * widths_[point]);
    const double least = std::ranges::min(near, {}, &Entry::value).value;
    for (auto& [value, point] : near)
      value = std::exp(least - value) * (factors_.empty() ? 1 : factors_[point]);
    mix(*coordinates_, near, out);
    std::ranges::transform(out, gains_, out.begin(), std::multiplies{});
  }

 private:
  const Matrix* coordinates_;
  double sharpness_;
  std::span<const double> gains_;
  std::span<const double> factors_;
  std::span<const double> widths_;
  Index width_rank_ = 1;
};

/// Goes to where the pull of the neighbors, sum w log(1 + a distance^(2b)), is least. Unlike their
/// mean, that lies within one cluster even if they do not. Each step minimizes a quadratic bound.
class Settling {
 public:
  Settling(const Placement& placement, const Matrix& coordinates) : coordinates_(&coordinates) {
    if (placement.rule == "tsne") {
      perplexity_ = placement.number("perplexity");
    } else {
      a_ = placement.number("a");
      b_ = placement.number("b");
    }
  }

  void operator()(std::span<Entry> near, std::span<double> out) const {
    constexpr int steps = 20;
    constexpr std::size_t most_starts = 8;
    std::vector<double> weights(near.size());
    std::ranges::transform(near, weights.begin(), &Entry::value);
    perplexity_ ? weigh_by_perplexity(weights, *perplexity_) : weigh_by_membership(weights);
    // It sets the shares of the next step, and returns their sum.
    const auto weigh_from = [&](const double* spot) {
      double total = 0;
      for (std::size_t j = 0; j < near.size(); ++j) {
        const double square = reduced_distance<Norm::euclidean>(
            spot, coordinates_->row(near[j].column).data(), std::ssize(out));
        total += near[j].value = weights[j] / (1 + a_ * (b_ == 1 ? square : std::pow(square, b_)));
      }
      return total;
    };
    const Node start = std::ranges::max(near.first(std::min(most_starts, near.size())), {},
                                        [&](const Entry& entry) {
                                          return weigh_from(coordinates_->row(entry.column).data());
                                        })
                           .column;
    std::ranges::copy(coordinates_->row(start), out.begin());
    for (int step = 0; step < steps; ++step) {
      weigh_from(out.data());
      mix(*coordinates_, near, out);
    }
  }

 private:
  const Matrix* coordinates_;
  std::optional<double> perplexity_;
  double a_ = 1;
  double b_ = 1;
};

/// A path enters the fitted graph through a neighbor.
class PathRule {
 public:
  PathRule(const Placement& placement, Index points)
      : placement_(&placement), places_(placement.indices("places", points - 1, points)) {
    const std::vector<Index> targets = placement.indices("targets", points - 1);
    const std::vector<Index> degrees = placement.indices("degrees", points, points);
    const std::span<const double> lengths =
        placement.array("lengths", 1, std::accumulate(degrees.begin(), degrees.end(), Index{0}))
            .row(0);
    if (targets.size() != lengths.size() ||
        !std::ranges::all_of(lengths, [](double length) { return length >= 0; }))
      throw InvalidInput("the model's graph is damaged");
    graph_ = SparseRows(degrees);
    for (std::size_t e = 0; e < targets.size(); ++e)
      graph_.values()[e] = {lengths[e], static_cast<Node>(targets[e])};
    for (const Index source : placement.indices("sources", points - 1))
      sources_.push_back(static_cast<Node>(source));
    if (placement.arrays.contains("roots")) roots_ = placement.array("roots", 1, points).row(0);
  }

  Matrix place(Backend& backend, SparseRows& lists, Monitor& monitor) const {
    const Matrix& weights = placement_->array("weights", std::ssize(sources_));
    for (Index i = 0; i < lists.rows(); ++i) enter(lists.row(i));
    Matrix placed(lists.rows(), weights.cols());
    const std::span<const double> offset = placement_->array("offset", 1, weights.cols()).row(0);
    for (Index i = 0; i < placed.rows(); ++i) std::ranges::copy(offset, placed.row(i).begin());
    constexpr Index slab = 256;
    Matrix squares(slab, lists.rows());
    monitor.begin_phase("distances", static_cast<double>(sources_.size()));
    for (Index first = 0; first < weights.rows(); first += slab) {
      const Index count = std::min(slab, weights.rows() - first);
      backend.path_lengths(
          graph_, std::span(sources_).subspan(first, count),
          [&](Index source, std::span<const double> lengths) {
            for (Index i = 0; i < lists.rows(); ++i) {
              double shortest = INFINITY;
              for (const auto& [step, node] : lists.row(i))
                shortest = std::min(shortest, step + lengths[node]);
              squares(source, i) = shortest * shortest;
            }
          },
          monitor);
      const Matrix part =
          multiply(squares.view().middle_rows(0, count).transposed(),
                   weights.view().middle_rows(first, count), backend.resources().threads);
      std::transform(part.data(), part.data() + part.rows() * part.cols(), placed.data(),
                     placed.data(), std::plus{});
    }
    return placed;
  }

 private:
  void enter(std::span<Entry> near) const {
    for (Entry& entry : near) entry.column = static_cast<Node>(places_[entry.column]);
    if (roots_.empty()) return;
    double sum = 0;
    for (const Entry& entry : near) sum += entry.value;
    const double own_root = std::sqrt(sum / static_cast<double>(near.size()));
    for (Entry& entry : near) entry.value /= own_root * roots_[entry.column];
  }

  const Placement* placement_;
  std::vector<Index> places_;
  SparseRows graph_;
  std::vector<Node> sources_;
  std::span<const double> roots_;  ///< Only for C-Isomap.
};

class NeighborPlacer {
 public:
  NeighborPlacer(Backend& backend, const Placement& placement, MatrixView points, Monitor& monitor)
      : backend_(&backend),
        placement_(&placement),
        monitor_(&monitor),
        fitted_(&placement.array("points", -1, points.cols())),
        coordinates_(&placement.array("coordinates", fitted_->rows())),
        queries_(points,
                 static_cast<Metric>(
                     placement.count("metric", 0, static_cast<Index>(Metric::manhattan))),
                 backend.resources(), placement.number("unit")),
        search_(backend, points_of(*fitted_), queries_.norm(), points.rows(), monitor),
        k_(std::min(placement.count("k", 1, std::numeric_limits<Node>::max()), fitted_->rows())) {}

  Matrix run() {
    Matrix placed(queries_.size(), coordinates_->cols());
    const Index slab = ceil_divide(Index{1} << 25, std::max<Index>(k_, 256));
    for (Index first = 0; first < placed.rows(); first += slab) {
      const PointSet queries{queries_.points().row(first), std::min(slab, placed.rows() - first),
                             fitted_->cols()};
      SparseRows lists = find(queries, first);
      std::vector<Entry> nearest(queries.count);
      for (Index i = 0; i < queries.count; ++i) nearest[i] = lists.row(i).front();
      const Matrix part = apply(queries, lists);
      for (Index i = 0; i < queries.count; ++i) {
        std::ranges::copy(
            nearest[i].value == 0 ? coordinates_->row(nearest[i].column) : part.row(i),
            placed.row(first + i).begin());
      }
    }
    return placed;
  }

 private:
  SparseRows find(const PointSet& queries, Index first) {
    monitor_->begin_phase("neighbors", static_cast<double>(queries.count));
    SparseRows lists = search_.around(queries, {k_});
    if (placement_->numbers.contains("radius")) {
      const SparseRows within =
          search_.around(queries, {.limit = queries_.reduced_limit(placement_->number("radius"))});
      lists = SparseRows::build(1, queries.count, std::ssize(within.values()) + queries.count,
                                [&](Index i, std::vector<Entry>& entries, int /*worker*/) {
                                  std::ranges::copy(within.row(i).empty()
                                                        ? std::as_const(lists).row(i).first(1)
                                                        : within.row(i),
                                                    std::back_inserter(entries));
                                });
    }
    for (Index i = 0; i < queries.count; ++i) {
      for (Entry& entry : lists.row(i)) {
        if (entry.column == Wanted::nobody)
          throw InvalidRow(first + i, " is too far from the model's data to be placed");
        entry.value = queries_.distance_of(entry.value);
      }
    }
    return lists;
  }

  template <class Rule>
  Matrix each(SparseRows& lists, const Rule& rule) const {
    Matrix placed(lists.rows(), coordinates_->cols());
    parallel_for(backend_->resources().threads, lists.rows(), 64,
                 [&](Index i) { rule(lists.row(i), placed.row(i)); });
    return placed;
  }

  Matrix apply(const PointSet& queries, SparseRows& lists) const {
    const std::string& rule = placement_->rule;
    if (rule == "average") return each(lists, Averaging(*placement_, *coordinates_));
    if (rule == "tsne" || rule == "umap") return each(lists, Settling(*placement_, *coordinates_));
    if (rule == "paths") {
      std::ignore = placement_->array("weights", -1, coordinates_->cols());
      return PathRule(*placement_, fitted_->rows()).place(*backend_, lists, *monitor_);
    }
    if (rule != "rebuild")
      throw InvalidInput(fmt::format("the model's rule '{}' needs a newer causalfold", rule));
    set_rebuilding_weights(queries, points_of(*fitted_), lists,
                           placement_->number("regularization"), backend_->resources().threads);
    return each(lists, [&](std::span<const Entry> near, std::span<double> out) {
      mix(*coordinates_, near, out);
    });
  }

  Backend* backend_;
  const Placement* placement_;
  Monitor* monitor_;
  const Matrix* fitted_;
  const Matrix* coordinates_;
  Space queries_;
  ExactSearch search_;
  Index k_;
};

}  // namespace

Matrix place_by_neighbors(Backend& backend, const Placement& placement, MatrixView points,
                          Monitor& monitor) {
  return NeighborPlacer(backend, placement, points, monitor).run();
}

}  // namespace causalfold
