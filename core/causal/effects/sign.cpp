#include "core/causal/effects/sign.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/graph/cycles.hpp"

namespace causalfold {
namespace {

void require_signed_dag(const NamedGraph& graph, const MixedGraph& marks) {
  if (graph.statistics.size() != graph.edges.size()) {
    throw InvalidInput(
        "the edges have no signs; give the table a column sign of +, - and ?, or each edge a "
        "strength");
  }
  const auto refuse = [&](Index i, std::string_view fault) {
    throw InvalidInput(fmt::format("a signed graph is a DAG, but the edge between {} and {} {}",
                                   graph.names[graph.edges[i].from], graph.names[graph.edges[i].to],
                                   fault));
  };
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
    const Edge& edge = graph.edges[i];
    if (!edge.has(Mark::arrow) || edge.has(Mark::circle) ||
        graph.statistics[i].note == Note::conflict)
      refuse(i, "has no sure direction");
  }
  for (const Index i : edges_on_cycles(marks)) refuse(i, "is on a cycle");
}

void extend_paths(const SignedPaths& paths, double strength, SignedPaths& longer) {
  longer.without_sign += paths.without_sign;
  if (strength == 0) {
    longer.without_sign += paths.positive + paths.negative;
  } else {
    longer.positive += strength > 0 ? paths.positive : paths.negative;
    longer.negative += strength > 0 ? paths.negative : paths.positive;
  }
}

}  // namespace

std::optional<int> SignedPaths::sign() const {
  if (without_sign > 0 || (positive > 0 && negative > 0)) return std::nullopt;
  return static_cast<int>(positive > 0) - static_cast<int>(negative > 0);
}

SignedPaths signed_paths(const NamedGraph& graph, const std::string& treatment,
                         const std::string& outcome) {
  if (treatment == outcome) throw InvalidInput("the treatment and the outcome must differ");
  const MixedGraph marks(static_cast<Node>(graph.names.size()), graph.edges);
  require_signed_dag(graph, marks);
  std::vector<SignedPaths> paths(graph.names.size());
  paths[find_name(graph.names, treatment, "--treatment", "nodes")].positive = 1;

  // A node passes its paths on once all its parents have.
  std::vector<Index> waiting(graph.names.size());
  std::vector<Node> ready;
  for (Node node = 0; node < marks.node_count(); ++node) {
    waiting[node] = std::ranges::count_if(marks.links(node), [&](const MixedGraph::Link& link) {
      return marks.points_from(link.node, link.edge);
    });
    if (waiting[node] == 0) ready.push_back(node);
  }
  while (!ready.empty()) {
    const Node node = ready.back();
    ready.pop_back();
    for (const auto& [child, edge] : marks.links(node)) {
      if (!marks.points_from(node, edge)) continue;
      extend_paths(paths[node], graph.statistics[edge].strength, paths[child]);
      if (--waiting[child] == 0) ready.push_back(child);
    }
  }
  return paths[find_name(graph.names, outcome, "--outcome", "nodes")];
}

}  // namespace causalfold
