#include "core/manifold/cell_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/random.hpp"
#include "core/manifold/exact_search.hpp"
#include "core/manifold/lloyd.hpp"

namespace causalfold {
namespace {

constexpr Index recall_sample = 500;

class CellSearch {
 public:
  CellSearch(Backend& backend, const Space& space, Index k, Index cells, Random& random,
             Monitor& monitor)
      : backend_(&backend), space_(&space), monitor_(&monitor), k_(k) {
    place_centers(cells, random);
    sort_points();
  }

  [[nodiscard]] Index cell_count() const { return centers_.rows(); }
  [[nodiscard]] const std::vector<Node>& order() const { return order_; }

  /// How many cells these points must look in to find a share of their true neighbors.
  [[nodiscard]] Index probes_for(std::span<const Node> sample, const SparseRows& truth,
                                 double share) const {
    const Matrix queries = select_rows(space_->points(), sample, backend_->resources());
    const SparseRows nearest = nearest_cells(points_of(queries), cell_count());
    std::vector<Index> ranks;
    for (Index i = 0; i < truth.rows(); ++i) {
      for (const Entry& neighbor : truth.row(i)) {
        ranks.push_back(
            std::ranges::find(nearest.row(i), cell_of_[neighbor.column], &Entry::column) -
            nearest.row(i).begin());
      }
    }
    std::ranges::sort(ranks);
    return ranks[static_cast<Index>(share * static_cast<double>(ranks.size() - 1))] + 1;
  }

  /// With no number of probes, among all points.
  [[nodiscard]] SparseRows search(std::optional<Index> probes) const {
    constexpr Index most_probes_at_once = Index{1} << 25;
    const Index count = rows_.rows();
    SparseRows lists = empty_lists(std::vector<Index>(count, k_), INFINITY, backend_->resources());
    monitor_->begin_phase("neighbors", static_cast<double>(probes ? 2 * count : count));
    const Index slab = probes ? most_probes_at_once / *probes : count;
    for (Index first = 0; first < count; first += slab) {
      const PointSet queries{rows_.row(first).data(), std::min(slab, count - first), rows_.cols()};
      std::vector<Node> cells(queries.count * probes.value_or(0));
      if (probes)
        std::ranges::transform(nearest_cells(queries, *probes).values(), cells.begin(),
                               &Entry::column);
      const Probes plan{starts_, cells, probes.value_or(0)};
      const Node* own = order_.data() + first;
      backend_->search_blocks(
          {space_->norm(), points_of(rows_), queries, order_.data(), order_.data(), own, own, count,
           lists.starts().data(), lists.values().data()},
          probes ? &plan : nullptr, *monitor_);
    }
    sort_lists(lists, backend_->resources().threads);
    return lists;
  }

 private:
  [[nodiscard]] SparseRows nearest_cells(const PointSet& queries, Index count) const {
    return ExactSearch(*backend_, points_of(centers_), space_->norm(), queries.count, *monitor_)
        .around(queries, {count});
  }

  /// A few steps of Lloyd's method on a sample. Better centers would save less than they cost.
  void place_centers(Index cells, Random& random) {
    constexpr Index points_per_center = 16;
    constexpr int steps = 4;

    const Resources& resources = backend_->resources();
    const Matrix sample =
        select_rows(space_->points(),
                    random_sample(space_->size(), cells * points_per_center, random), resources);
    const Matrix seeds =
        select_rows(points_of(sample), random_sample(sample.rows(), cells, random), resources);
    monitor_->begin_phase("cells", static_cast<double>(space_->size()));
    centers_ = lloyd({points_of(sample)}, seeds, {steps}, resources, *monitor_).means;
  }

  void sort_points() {
    const SparseRows nearest = nearest_cells(space_->points(), 1);
    cell_of_.resize(space_->size());
    std::ranges::transform(nearest.values(), cell_of_.begin(), &Entry::column);
    starts_.assign(cell_count() + 1, 0);
    for (const Node cell : cell_of_) ++starts_[cell + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<Index> next = starts_;
    order_.resize(space_->size());
    for (Node i = 0; i < space_->size(); ++i) order_[next[cell_of_[i]]++] = i;
    rows_ = select_rows(space_->points(), order_, backend_->resources());
  }

  Backend* backend_;
  const Space* space_;
  Monitor* monitor_;
  Index k_;
  Matrix centers_;
  std::vector<Node> cell_of_;
  std::vector<Index> starts_;
  std::vector<Node> order_;
  Matrix rows_;  ///< The points, cell by cell.
};

double recall_of(const SparseRows& lists, std::span<const Node> sample, const SparseRows& truth) {
  Index found = 0;
  for (Index i = 0; i < truth.rows(); ++i) {
    found += std::ranges::count_if(
        lists.row(sample[i]), [&](const Entry& entry) { return !(truth.row(i).back() < entry); });
  }
  return static_cast<double>(found) / static_cast<double>(truth.values().size());
}

/// Some points find fewer than k others in their cells.
void complete_short_lists(SparseRows& lists, Index k, ExactSearch& exact) {
  std::vector<Node> short_of_neighbors = all_nodes(lists.rows());
  std::erase_if(short_of_neighbors,
                [&](Node i) { return lists.row(i).back().column != Wanted::nobody; });
  if (short_of_neighbors.empty()) return;
  const SparseRows complete = exact.around(short_of_neighbors, {k});
  for (Index i = 0; i < complete.rows(); ++i)
    std::ranges::copy(complete.row(i), lists.row(short_of_neighbors[i]).begin());
}

}  // namespace

FoundNeighbors search_cells(Backend& backend, const Space& space, Index k,
                            std::optional<double> least_recall, std::uint64_t seed,
                            Monitor& monitor) {
  Random random(seed);
  // The exact search takes 256 points at a time, so smaller cells would gain it nothing.
  const auto for_probing =
      static_cast<Index>(std::ceil(1.5 * std::sqrt(static_cast<double>(space.size()))));
  const Index cell_count =
      least_recall ? for_probing : std::min(for_probing, ceil_divide(space.size(), 256));
  const CellSearch cells(backend, space, k, cell_count, random, monitor);
  if (!least_recall) return {cells.search(std::nullopt), cells.order()};

  monitor.begin_phase("measuring recall", 2 * recall_sample);
  ExactSearch exact(backend, space, 2 * recall_sample, monitor);
  const std::vector<Node> tuning = random_sample(space.size(), recall_sample, random);
  const std::vector<Node> testing = random_sample(space.size(), recall_sample, random);
  const SparseRows truth = exact.around(testing, {k});
  // Aim higher than asked, so that a second search is rare.
  const double aim = *least_recall + (1 - *least_recall) / 3;
  for (Index probes = cells.probes_for(tuning, exact.around(tuning, {k}), aim);
       3 * probes <= cells.cell_count(); probes *= 2) {
    SparseRows lists = cells.search(probes);
    complete_short_lists(lists, k, exact);
    const double recall = recall_of(lists, testing, truth);
    if (recall >= *least_recall) return {std::move(lists), cells.order(), recall};
  }
  return {cells.search(std::nullopt), cells.order()};
}

}  // namespace causalfold
