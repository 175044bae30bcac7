#include "core/graph/atoms.hpp"

#include <algorithm>
#include <set>

#include "core/base/permutation.hpp"
#include "core/graph/leaves.hpp"

namespace causalfold {
namespace {

/// Cuts off leaves, isolated nodes and lone edges, each as an atom, and returns the other nodes.
std::vector<Node> cut_off_trees(const MixedGraph& graph, std::vector<Atom>& atoms) {
  std::vector<Node> nodes = all_nodes(graph.node_count());
  std::vector<bool> is_gone(nodes.size());
  for (const Node node : nodes) {
    is_gone[node] = graph.degree(node) == 0;
    if (is_gone[node]) atoms.push_back({{node}});
  }
  for (const auto& [leaf, stem, edge, is_last] : peel_leaves(graph, [](Index) { return true; })) {
    atoms.push_back({{std::min(leaf, stem), std::max(leaf, stem)}});
    if (!is_last) atoms.back().separator = {stem};
    is_gone[leaf] = true;
    is_gone[stem] = is_last;
  }
  std::erase_if(nodes, [&](Node node) { return is_gone[node]; });
  return nodes;
}

/// Numbers the nodes by the search MCS-M, which makes the graph chordal with no needless edge. Each
/// complete minimal separator is then the set of earlier neighbors of some node.
class MinimalTriangulation {
 public:
  MinimalTriangulation(const MixedGraph& graph, Monitor& monitor)
      : graph_(&graph),
        earlier_(graph.node_count()),
        reached_at_(graph.node_count(), -1),
        by_height_(graph.node_count()) {
    for (Node node = 0; node < graph.node_count(); ++node) waiting_.emplace(0, node);
    for (Index last_label = -1; !waiting_.empty();) {
      monitor.throw_if_stopped();
      const Node node = waiting_.extract(std::prev(waiting_.end())).value().second;
      if (label(node) <= last_label) cut_nodes_.push_back(node);
      last_label = label(node);
      for (const Node later : later_neighbors(node)) {
        waiting_.erase({label(later), later});
        earlier_[later].push_back(node);
        waiting_.emplace(label(later), later);
      }
      monitor.advance(1);
    }
  }

  /// The nodes whose earlier neighbors are a minimal separator, in their order.
  [[nodiscard]] const std::vector<Node>& cut_nodes() const { return cut_nodes_; }
  [[nodiscard]] const std::vector<Node>& earlier_neighbors(Node node) const {
    return earlier_[node];
  }

 private:
  [[nodiscard]] Index label(Node node) const { return std::ssize(earlier_[node]); }

  /// The waiting nodes that a path reaches through waiting nodes with labels below their own.
  std::vector<Node> later_neighbors(Node start) {
    constexpr Node numbered = std::numeric_limits<Node>::max();
    reached_at_[start] = numbered;
    ++time_;
    std::vector<Node> found;
    const auto spread = [&](Node from, Index height) {
      for (const MixedGraph::Link& link : graph_->links(from)) {
        if (reached_at_[link.node] >= time_) continue;
        reached_at_[link.node] = time_;
        if (label(link.node) > height) found.push_back(link.node);
        // No label is above that of the start.
        if (const Index next = std::max(height, label(link.node)); next < label(start))
          by_height_[next].push_back(link.node);
      }
    };
    spread(start, -1);
    for (Index height = 0; height < label(start); ++height) {
      for (std::vector<Node>& own = by_height_[height]; !own.empty();) {
        const Node next = own.back();
        own.pop_back();
        spread(next, height);
      }
    }
    return found;
  }

  const MixedGraph* graph_;
  std::vector<std::vector<Node>> earlier_;
  std::set<std::pair<Index, Node>> waiting_;
  std::vector<Node> cut_nodes_;
  std::vector<Node> reached_at_;
  std::vector<std::vector<Node>> by_height_;
  Node time_ = 0;
};

/// Marks as gone, and returns with the separator, what can be reached without crossing it.
std::vector<Node> take_side(const MixedGraph& graph, Node start, std::span<const Node> separator,
                            std::vector<bool>& is_gone) {
  for (const Node node : separator) is_gone[node] = true;
  std::vector<Node> side{start};
  is_gone[start] = true;
  for (std::size_t i = 0; i < side.size(); ++i) {
    for (const MixedGraph::Link& link : graph.links(side[i])) {
      if (!is_gone[link.node]) side.push_back(link.node);
      is_gone[link.node] = true;
    }
  }
  for (const Node node : separator) is_gone[node] = false;
  side.insert(side.end(), separator.begin(), separator.end());
  return side;
}

}  // namespace

MixedGraph induced_graph(const MixedGraph& graph, std::span<const Node> nodes) {
  const auto count = static_cast<Node>(nodes.size());
  std::vector<Edge> edges;
  for (Node i = 0; i < count; ++i) {
    for (const MixedGraph::Link& link : graph.links(nodes[i])) {
      const auto j = static_cast<Node>(std::ranges::lower_bound(nodes, link.node) - nodes.begin());
      if (j > i && j < count && nodes[j] == link.node) edges.push_back({i, j});
    }
  }
  return {count, std::move(edges)};
}

bool is_complete(const MixedGraph& graph, std::span<const Node> nodes) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto is_adjacent = [&](Node other) { return graph.adjacent(nodes[i], other); };
    if (!std::ranges::all_of(nodes.first(i), is_adjacent)) return false;
  }
  return true;
}

std::vector<Atom> atoms_of(const MixedGraph& graph, Monitor& monitor) {
  std::vector<Atom> atoms;
  const std::vector<Node> inner = cut_off_trees(graph, atoms);
  if (inner.empty()) return atoms;
  monitor.begin_phase("splitting the graph", static_cast<double>(inner.size()));
  const MixedGraph rest = induced_graph(graph, inner);
  const MinimalTriangulation chordal(rest, monitor);
  std::vector<bool> is_gone(inner.size());
  const auto in_graph = [&](std::vector<Node> nodes) {
    for (Node& node : nodes) node = inner[node];
    std::ranges::sort(nodes);
    return nodes;
  };
  for (auto node = chordal.cut_nodes().rbegin(); node != chordal.cut_nodes().rend(); ++node) {
    const std::vector<Node>& separator = chordal.earlier_neighbors(*node);
    if (is_complete(rest, separator))
      atoms.push_back({in_graph(take_side(rest, *node, separator, is_gone)), in_graph(separator)});
  }
  std::vector<Node> last = all_nodes(rest.node_count());
  std::erase_if(last, [&](Node node) { return is_gone[node]; });
  atoms.push_back({in_graph(last)});
  return atoms;
}

}  // namespace causalfold
