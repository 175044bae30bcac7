#pragma once

#include <span>
#include <vector>

#include "core/kernels/neighbor_list.hpp"
#include "core/kernels/tree_search.hpp"

namespace causalfold {

/// The cells that each query looks in. A cell is a range of the references.
struct Probes {
  std::span<const Index> cell_starts;  ///< With the end of the last.
  std::span<const Node> cells;         ///< `per_query` for each query, the most promising first.
  Index per_query;
};

/// A few points, taken at even steps.
[[nodiscard]] std::vector<const double*> spread_sample(const PointSet& points, Index size = 255);

/// The median of such a sample, which no outlier moves. Filters lose the fewest digits when they
/// measure from it.
[[nodiscard]] std::vector<double> typical_center(const PointSet& points);

}  // namespace causalfold
