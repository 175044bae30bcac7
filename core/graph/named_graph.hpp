#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/permutation.hpp"
#include "core/graph/mixed_graph.hpp"

namespace causalfold {

enum class GraphKind : std::uint8_t { undirected, dag, cpdag, mag, pag };

/// Where several apply, an edge has the last.
enum class Note : std::uint8_t {
  none,
  conflict,
  duplicate,
  lacks_tests,
  cut_short,
  unfinished,
  required
};

/// Which statistics the edges have. With any, they have notes.
enum class EdgeColumns : std::uint8_t { none, strength, tests };

struct EdgeStatistics {
  double strength = 0;  ///< A signed partial correlation, or a coefficient.
  double p_value = 0;   ///< The largest among the edge's tests.
  double q_value = 0;   ///< That, adjusted over all pairs of variables.
  Note note = Note::none;
};

/// A number that a later step gives each edge, in the order of the columns. Those from `forward` to
/// `tail_circle` split the frequency by the marks at `from` and at `to`.
enum class EdgeMeasure : std::uint8_t {
  std_error,      ///< Of a coefficient.
  frequency,      ///< The share of the resamples that join its ends.
  forward,        ///< -->
  backward,       ///< <--
  undirected,     ///< ---
  bidirected,     ///< <->
  circle_arrow,   ///< o->
  arrow_circle,   ///< <-o
  circle_circle,  ///< o-o
  circle_tail,    ///< o--
  tail_circle,    ///< --o
  chance,         ///< The share of the edges this strong that shuffled columns give too.
};

/// A graph as users get it.
struct NamedGraph {
  std::vector<std::string> names;
  std::vector<Edge> edges;
  GraphKind kind = GraphKind::cpdag;
  bool partial = false;  ///< The run was stopped early.
  EdgeColumns columns = EdgeColumns::none;
  std::vector<EdgeStatistics> statistics;               ///< One for each edge, if it has columns.
  std::map<EdgeMeasure, std::vector<double>> measures;  ///< Each has a value for each edge.

  [[nodiscard]] Index count(Note note) const {
    return std::ranges::count(statistics, note, &EdgeStatistics::note);
  }
};

[[nodiscard]] inline NamedGraph named_graph(const MixedGraph& graph, std::vector<std::string> names,
                                            GraphKind kind) {
  return {std::move(names), {graph.edges().begin(), graph.edges().end()}, kind};
}

/// The position of a name that an option gives.
/// @throws InvalidInput saying "OPTION names NAME, but the `what` are ...".
[[nodiscard]] Node find_name(std::span<const std::string> names, const std::string& name,
                             std::string_view option, std::string_view what);

/// The positions of `names`, in the byte order of the names.
[[nodiscard]] inline std::vector<Node> order_by_name(std::span<const std::string> names) {
  std::vector<Node> order = all_nodes(std::ssize(names));
  std::ranges::stable_sort(order, {}, [&](Node node) -> const std::string& { return names[node]; });
  return order;
}

}  // namespace causalfold
