#include "core/graph/leaves.hpp"

#include <algorithm>

namespace causalfold {

std::vector<PeeledLeaf> peel_leaves(const MixedGraph& graph,
                                    const std::function<bool(Index edge)>& counts) {
  std::vector<Index> degrees(graph.node_count());
  std::vector<Node> leaves;
  for (Node node = 0; node < graph.node_count(); ++node) {
    degrees[node] = std::ranges::count_if(graph.links(node), counts, &MixedGraph::Link::edge);
    if (degrees[node] == 1) leaves.push_back(node);
  }
  std::vector<PeeledLeaf> peeled;
  while (!leaves.empty()) {
    const Node leaf = leaves.back();
    leaves.pop_back();
    for (const auto& [stem, edge] : graph.links(leaf)) {
      if (degrees[leaf] == 0 || degrees[stem] == 0 || !counts(edge)) continue;
      degrees[leaf] = 0;
      if (--degrees[stem] == 1) leaves.push_back(stem);
      peeled.push_back({leaf, stem, edge, degrees[stem] == 0});
    }
  }
  return peeled;
}

}  // namespace causalfold
