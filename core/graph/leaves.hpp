#pragma once

#include <functional>
#include <vector>

#include "core/graph/mixed_graph.hpp"

namespace causalfold {

struct PeeledLeaf {
  Node leaf;
  Node stem;
  Index edge;
  bool is_last;  ///< The stem has no other edge left, so its whole tree is gone.
};

/// Takes away one leaf after another, until each edge that is left lies on a cycle or between two.
/// It sees only the edges that `counts` accepts.
[[nodiscard]] std::vector<PeeledLeaf> peel_leaves(const MixedGraph& graph,
                                                  const std::function<bool(Index edge)>& counts);

}  // namespace causalfold
