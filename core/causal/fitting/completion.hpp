// The Gaussian fit of one piece: the matrix that has given correlations on the diagonal and the
// edges of a graph, and whose inverse is zero elsewhere (Dempster 1972).
#pragma once

#include <vector>

#include "core/base/matrix.hpp"
#include "core/base/monitor.hpp"
#include "core/graph/mixed_graph.hpp"

namespace causalfold {

struct Completion {
  std::vector<double> diagonal;  ///< Of the inverse, like the next.
  std::vector<double> by_edge;
  double log_determinant = 0;  ///< Of the matrix itself.

  /// If there is no such matrix: nodes that their neighbors would leave no variance.
  std::vector<Node> degenerate;
  bool has_converged = true;
};

/// Regresses one node after another on its neighbors (Hastie, Tibshirani and Friedman 2009,
/// Algorithm 17.1). Each node has a neighbor, and the correlations may be singular.
/// Cost of a sweep: O(nodes x edges), and the cube of each degree. @throws Stopped.
[[nodiscard]] Completion complete_correlations(Matrix correlations, const MixedGraph& graph,
                                               int threads, Monitor& monitor);

}  // namespace causalfold
