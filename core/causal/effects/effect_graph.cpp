#include "core/causal/effects/effect_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/effects/regressors.hpp"
#include "core/graph/cycles.hpp"
#include "core/graph/leaves.hpp"
#include "core/graph/pag_paths.hpp"

namespace causalfold {
namespace {

std::optional<Node> place_among(std::span<const std::string> sorted, const std::string& name) {
  const auto found = std::ranges::lower_bound(sorted, name);
  if (found == sorted.end() || *found != name) return std::nullopt;
  return static_cast<Node>(found - sorted.begin());
}

std::vector<std::string> node_names_for(const NamedGraph& graph, const Observations& data) {
  std::vector<bool> has_edge(graph.names.size());
  for (const Edge& edge : graph.edges) has_edge[edge.from] = has_edge[edge.to] = true;
  std::set<std::string> names(graph.names.begin(), graph.names.end());
  if (!names.empty() && std::ranges::none_of(data.names, [&](const std::string& name) {
        return names.contains(name);
      })) {
    throw InvalidInput(fmt::format("the graph has the nodes {}, but the data has the variables {}",
                                   format_list(graph.names), format_list(data.names)));
  }
  if (std::count(has_edge.begin(), has_edge.end(), false) == 0)
    names.insert(data.names.begin(), data.names.end());
  return {names.begin(), names.end()};
}

bool is_conflict_edge(const NamedGraph& graph, GraphKind kind, std::size_t i) {
  const Edge& edge = graph.edges[i];
  const bool is_bidirected = edge.from_mark == Mark::arrow && edge.to_mark == Mark::arrow;
  if (kind == GraphKind::cpdag) return is_bidirected;
  return kind != GraphKind::dag && !graph.statistics.empty() &&
         graph.statistics[i].note == Note::conflict;
}

std::vector<Edge> edges_for_effects(const NamedGraph& graph, GraphKind kind,
                                    std::span<const std::string> names) {
  std::vector<Edge> edges = graph.edges;
  const MixedGraph given(static_cast<Node>(graph.names.size()), edges);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    Edge& edge = edges[i];
    const bool is_undirected = edge.from_mark == Mark::tail && edge.to_mark == Mark::tail;
    if ((edge.has(Mark::circle) && kind != GraphKind::pag) ||
        (is_undirected && kind == GraphKind::dag)) {
      throw InvalidInput(fmt::format("the edge between {} and {} is one that no {} has",
                                     graph.names[edge.from], graph.names[edge.to],
                                     kind == GraphKind::dag     ? "DAG"
                                     : kind == GraphKind::cpdag ? "CPDAG"
                                                                : "MAG"));
    }
    if (is_conflict_edge(graph, kind, i) || (is_undirected && kind == GraphKind::cpdag))
      edge.from_mark = edge.to_mark = Mark::circle;
    // A copy follows from its original, and has no other edge.
    if (kind == GraphKind::cpdag && !graph.statistics.empty() &&
        graph.statistics[i].note == Note::duplicate) {
      if (given.degree(edge.to) > given.degree(edge.from)) std::swap(edge.from, edge.to);
      edge = {edge.from, edge.to, Mark::tail, Mark::arrow};
    }
    edge.from = place_among(names, graph.names[edge.from]).value_or(0);
    edge.to = place_among(names, graph.names[edge.to]).value_or(0);
  }
  return edges;
}

/// Without the trees of open edges, which hold no cycle, and whose hubs are slow to search.
MixedGraph without_open_trees(MixedGraph graph) {
  const auto is_open = [&](Index edge) { return graph.has_both(Mark::circle, edge); };
  for (const PeeledLeaf& peeled : peel_leaves(graph, is_open))
    graph.set_mark(peeled.edge, peeled.leaf, Mark::arrow);
  return graph;
}

/// The nodes with an arrowhead that should have directed an open edge (Meek's first rule), and
/// those whose open edges lead to a cycle without a chord.
std::vector<Node> ambiguous_nodes(const MixedGraph& graph) {
  std::vector<Node> nodes;
  for (Node node = 0; node < graph.node_count(); ++node) {
    const auto links = graph.links(node);
    std::vector<Node> open;
    for (const auto& [other, edge] : links) {
      if (graph.mark_at(node, edge) == Mark::circle) open.push_back(other);
    }
    const auto has_loose_end = [&](const MixedGraph::Link& in) {
      return graph.mark_at(node, in.edge) == Mark::arrow &&
             std::ranges::any_of(open, [&](Node other) { return !graph.adjacent(in.node, other); });
    };
    if (std::ranges::any_of(links, has_loose_end)) nodes.push_back(node);
  }
  const auto is_open_chain = [&](Node a, Node /*b*/, Node c) {
    return a != c && !graph.adjacent(a, c);
  };
  for (const MixedGraph::Link& end :
       ends_on_circle_cycles(without_open_trees(graph), is_open_chain))
    nodes.push_back(end.node);
  return nodes;
}

}  // namespace

std::string names_of(const Caveats& caveats) {
  constexpr std::array words{"conflict",      "cycle",     "ambiguous",
                             "isolated",      "no_path",   "no_adjustment_set",
                             "unmeasured",    "collinear", "too_few_samples",
                             "too_many_sets", "unfinished"};
  std::string text;
  for (const Caveat caveat : caveats)
    (text += text.empty() ? "" : ";") += words[static_cast<std::size_t>(caveat)];
  return text;
}

EffectGraph::EffectGraph(const NamedGraph& graph, GraphKind taken_as, const Observations& data,
                         Monitor& monitor)
    : kind(taken_as == GraphKind::undirected ? GraphKind::cpdag : taken_as),
      names(node_names_for(graph, data)),
      marks(static_cast<Node>(names.size()), edges_for_effects(graph, kind, names)),
      columns(names.size(), no_column),
      caveats(names.size()) {
  for (Node column = 0; column < std::ssize(data.names); ++column) {
    if (const auto node = place_among(names, data.names[column])) columns[*node] = column;
  }
  const auto mark_ends = [&](Index edge, Caveat caveat) {
    caveats[marks.edges()[edge].from].insert(caveat);
    caveats[marks.edges()[edge].to].insert(caveat);
  };
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
    if (is_conflict_edge(graph, kind, i)) mark_ends(i, Caveat::conflict);
  }
  for (const Index edge : edges_on_cycles(marks)) mark_ends(edge, Caveat::cycle);
  for (const Node node : ambiguous_nodes(marks)) {
    if (!caveats[node].contains(Caveat::conflict)) caveats[node].insert(Caveat::ambiguous);
  }
  std::vector<Node> unmeasured;
  for (Node node = 0; node < marks.node_count(); ++node) {
    if (marks.degree(node) == 0 && names.size() > graph.names.size())
      caveats[node].insert(Caveat::isolated);
    if (!is_measured(node)) unmeasured.push_back(node);
  }

  if (!unmeasured.empty())
    monitor.warn("the data lacks these nodes, which count as hidden: " +
                 format_list(names_at(unmeasured)));
  if (graph.partial) monitor.warn("the graph is partial: its search was stopped early");
  if (taken_as == GraphKind::undirected) {
    monitor.warn(
        "the graph has no arrows, and is taken as a CPDAG without colliders; that is wrong for a "
        "skeleton, and for the graphs of blanket and glasso");
  }
}

Node EffectGraph::find(const std::string& name, std::string_view option,
                       const Observations& data) const {
  std::ignore = column_named(data, name, option);
  const std::optional<Node> node = place_among(names, name);
  // Beside nodes that the data lacks, the name is more likely misspelled than isolated.
  if (!node ||
      (caveats[*node].contains(Caveat::isolated) && std::ranges::count(columns, no_column) > 0))
    throw InvalidInput(fmt::format("{} names {}, which is not in the graph", option, name));
  return *node;
}

std::vector<Node> EffectGraph::nodes_among(std::span<const std::string> some) const {
  std::set<Node> nodes;
  for (const std::string& name : some) {
    if (const auto node = place_among(names, name)) nodes.insert(*node);
  }
  return {nodes.begin(), nodes.end()};
}

std::vector<std::string> EffectGraph::names_at(std::span<const Node> nodes) const {
  std::vector<std::string> chosen(nodes.size());
  std::ranges::transform(nodes, chosen.begin(), [&](Node node) { return names[node]; });
  return chosen;
}

std::vector<Node> EffectGraph::columns_at(std::span<const Node> nodes) const {
  std::vector<Node> chosen(nodes.size());
  std::ranges::transform(nodes, chosen.begin(), [&](Node node) { return columns[node]; });
  return chosen;
}

}  // namespace causalfold
