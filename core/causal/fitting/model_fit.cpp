#include "core/causal/fitting/model_fit.hpp"

#include <fmt/format.h>

#include <boost/math/special_functions/gamma.hpp>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"

namespace causalfold {

double FitQuality::bic() const { return parameters * std::log(samples) - 2 * log_likelihood; }

std::optional<double> FitQuality::p_value() const {
  constexpr double most_degrees = 1e9;  // Boost's series gives up not far beyond.
  if (!deviance || is_on_boundary || degrees_of_freedom < 1 ||
      degrees_of_freedom > std::min(most_degrees, samples / samples_per_degree))
    return std::nullopt;
  namespace policies = boost::math::policies;
  using Quiet = policies::policy<policies::overflow_error<policies::ignore_error>>;
  return *deviance > 0 ? boost::math::gamma_q(degrees_of_freedom / 2, *deviance / 2, Quiet()) : 1;
}

void FitQuality::count_pieces(std::span<const Atom> atoms) {
  pieces = std::ssize(atoms);
  for (const Atom& atom : atoms) largest_piece = std::max(largest_piece, std::ssize(atom.nodes));
}

MixedGraph graph_over(const NamedGraph& graph, std::span<const std::string> names,
                      std::span<const Node> columns) {
  std::unordered_map<std::string_view, Node> places;
  for (const std::string& name : names) places[name] = -1;
  for (Node place = 0; place < std::ssize(columns); ++place) places[names[columns[place]]] = place;
  std::vector<std::string> absent = graph.names;
  std::erase_if(absent, [&](const std::string& name) { return places.contains(name); });
  if (!absent.empty()) {
    throw InvalidInput(fmt::format(
        "the data lacks {} of the graph: {}; if its variables are in rows, pass --transpose",
        format_count(std::ssize(absent), "node"), format_list(absent)));
  }
  std::vector<Edge> edges = graph.edges;
  for (Edge& edge : edges) {
    for (Node* end : {&edge.from, &edge.to}) {
      const std::string& name = graph.names[*end];
      *end = places.at(name);
      if (*end >= 0) continue;
      throw InvalidInput(
          fmt::format("{} is constant, so its edges have no estimate; --drop it", name));
    }
  }
  return {static_cast<Node>(columns.size()), std::move(edges)};
}

void require_undirected(const NamedGraph& graph, std::string_view what) {
  for (const Edge& edge : graph.edges) {
    if (edge.from_mark == Mark::tail && edge.to_mark == Mark::tail) continue;
    throw InvalidInput(
        fmt::format("{} needs an undirected graph, and the edge between {} and {} is not ---; "
                    "learn blanket and learn glasso give one",
                    what, graph.names[edge.from], graph.names[edge.to]));
  }
}

std::string list_nodes(std::span<const Node> nodes, std::span<const std::string> names,
                       std::span<const Node> columns) {
  std::vector<std::string> listed;
  listed.reserve(nodes.size());
  for (const Node node : nodes) listed.push_back(names[columns[node]]);
  return format_list(listed);
}

}  // namespace causalfold
