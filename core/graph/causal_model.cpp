#include "core/graph/causal_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/graph/cycles.hpp"

namespace causalfold {
namespace {

void require_no_cycle(const MixedGraph& graph, std::span<const std::string> names) {
  const std::vector<Index> edges = edges_on_cycles(graph);
  if (edges.empty()) return;
  const Edge& edge = graph.edges()[edges.front()];
  throw InvalidInput(fmt::format("the graph has a directed cycle, through {} and {}",
                                 names[edge.from], names[edge.to]));
}

/// Directs the edges with `open` at both ends, by taking away one sink after another (Dor and Tarsi
/// 1992).
void direct_open_edges(MixedGraph& graph, Mark open, std::span<const std::string> names) {
  require_no_cycle(graph, names);
  std::vector<bool> is_gone(graph.node_count());
  const auto can_be_sink = [&](Node node) {
    const auto links = graph.links(node);
    const auto makes_collider = [&](const MixedGraph::Link& link) {
      return graph.has_both(open, link.edge) && std::ranges::any_of(links, [&](const auto& other) {
               return other.node != link.node &&
                      (graph.has_both(open, other.edge) ||
                       graph.mark_at(node, other.edge) == Mark::arrow) &&
                      !graph.adjacent(link.node, other.node);
             });
    };
    const auto leads_on = [&](const MixedGraph::Link& link) {
      return !is_gone[link.node] && graph.points_from(node, link.edge);
    };
    return std::ranges::none_of(links, leads_on) && std::ranges::none_of(links, makes_collider);
  };
  for (std::vector<Node> waiting = order_by_name(names); !waiting.empty();) {
    const Node node = waiting.back();
    waiting.pop_back();
    if (is_gone[node] || !can_be_sink(node)) continue;
    is_gone[node] = true;
    for (const auto& [neighbor, edge] : graph.links(node)) {
      if (graph.has_both(open, edge))
        graph.set_edge(edge, {neighbor, node, Mark::tail, Mark::arrow});
      waiting.push_back(neighbor);
    }
  }
  for (const Edge& edge : graph.edges()) {
    if (edge.from_mark != open || edge.to_mark != open) continue;
    throw InvalidInput(
        fmt::format("the graph stands for no DAG or MAG: the edges around {} and {} cannot be "
                    "directed without a new collider or a cycle",
                    names[edge.from], names[edge.to]));
  }
}

/// Zhang (2008), Theorem 2.
MixedGraph member_of(const NamedGraph& graph) {
  std::vector<Edge> edges = graph.edges;
  for (Edge& edge : edges) {
    if (edge.to_mark == Mark::circle) edge = edge.mirrored();
    if (edge.from_mark != Mark::circle || edge.to_mark == Mark::circle) continue;
    edge.from_mark = edge.to_mark == Mark::arrow ? Mark::tail : Mark::arrow;
  }
  MixedGraph member(static_cast<Node>(graph.names.size()), std::move(edges));
  direct_open_edges(member, Mark::circle, graph.names);
  if (is_pattern(member)) direct_open_edges(member, Mark::tail, graph.names);
  return member;
}

enum class Role : std::uint8_t { observed, latent, selection };

std::vector<Role> roles_of(std::span<const std::string> names, const HiddenNames& hidden) {
  std::vector<Role> roles(names.size());
  for (const std::string& name : hidden.latent)
    roles[find_name(names, name, "--latent", "nodes")] = Role::latent;
  for (const std::string& name : hidden.selection) {
    Role& role = roles[find_name(names, name, "--selection", "nodes")];
    if (role == Role::latent)
      throw InvalidInput(fmt::format("{} is in both --latent and --selection", name));
    role = Role::selection;
  }
  return roles;
}

}  // namespace

bool is_pattern(const MixedGraph& graph) {
  for (Node node = 0; node < graph.node_count(); ++node) {
    const auto is_undirected = [&](const auto& link) {
      return graph.has_both(Mark::tail, link.edge);
    };
    const auto points_here = [&](const auto& link) {
      return graph.mark_at(node, link.edge) == Mark::arrow;
    };
    if (std::ranges::any_of(graph.links(node), is_undirected) &&
        std::ranges::any_of(graph.links(node), points_here))
      return true;
  }
  return false;
}

Node CausalModel::find(const std::string& name, std::string_view option) const {
  return find_name(names, name, option, "observed nodes");
}

CausalModel model_of(const NamedGraph& graph, const HiddenNames& hidden) {
  const std::vector<Role> roles = roles_of(graph.names, hidden);
  std::vector<Node> order = order_by_name(graph.names);
  std::ranges::stable_sort(order, {}, [&](Node node) { return roles[node]; });
  const std::vector<Node> places = inverse_of(order);
  std::vector<std::string> names;
  std::vector<Node> selection;
  for (const Node node : order) {
    if (roles[node] == Role::observed) names.push_back(graph.names[node]);
    if (roles[node] == Role::selection) selection.push_back(places[node]);
  }

  const MixedGraph member = member_of(graph);
  Node count = member.node_count();
  std::vector<Edge> edges;
  for (const Edge& edge : member.edges()) {
    if (edge.from_mark != edge.to_mark) {
      edges.push_back({places[edge.from], places[edge.to], edge.from_mark, edge.to_mark});
      continue;
    }
    const bool is_selected = edge.from_mark == Mark::tail;
    for (const Node end : {edge.from, edge.to}) {
      edges.push_back({places[end], count, edge.from_mark, is_selected ? Mark::arrow : Mark::tail});
    }
    if (is_selected) selection.push_back(count);
    ++count;
  }
  return {MixedGraph(count, std::move(edges)), std::move(names), std::move(selection),
          !std::ranges::equal(member.edges(), graph.edges) ||
              (graph.kind == GraphKind::cpdag && !is_dag(member))};
}

MixedGraph dag_extending(const NamedGraph& graph) {
  for (const Edge& edge : graph.edges) {
    if (std::min(edge.from_mark, edge.to_mark) == Mark::tail && !edge.has(Mark::circle)) continue;
    throw InvalidInput(
        fmt::format("a DAG or a CPDAG has only --> and ---, unlike the edge between {} and {}",
                    graph.names[edge.from], graph.names[edge.to]));
  }
  MixedGraph dag(static_cast<Node>(graph.names.size()), graph.edges);
  direct_open_edges(dag, Mark::tail, graph.names);
  return dag;
}

}  // namespace causalfold
