#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/named_graph.hpp"

namespace causalfold {

/// A DAG of which only the first nodes are observed, in the order of their names.
struct CausalModel {
  MixedGraph dag;
  std::vector<std::string> names;  ///< Of the observed nodes.
  std::vector<Node> selection;     ///< Hidden nodes that every sample is conditioned on.
  bool is_one_of_many = false;     ///< The graph was a class, and this is some member.

  [[nodiscard]] Node observed_count() const { return static_cast<Node>(names.size()); }

  /// @throws InvalidInput, naming `option`, unless the node is observed.
  [[nodiscard]] Node find(const std::string& name, std::string_view option) const;
};

struct HiddenNames {
  std::vector<std::string> latent;
  std::vector<std::string> selection;

  [[nodiscard]] bool is_empty() const { return latent.empty() && selection.empty(); }
};

/// Whether there is an arrowhead at an end of a ---, as in no MAG.
[[nodiscard]] bool is_pattern(const MixedGraph& graph);

/// A model with the separations of a DAG, CPDAG, MAG or PAG. Each <-> gets a hidden parent.
/// In a MAG, each --- gets a selected child (Richardson and Spirtes 2002).
/// @throws InvalidInput for an unknown name, a directed cycle, or a class without members.
[[nodiscard]] CausalModel model_of(const NamedGraph& graph, const HiddenNames& hidden = {});

/// Directs each --- without a new collider or a cycle. @throws InvalidInput if that gives no DAG.
[[nodiscard]] MixedGraph dag_extending(const NamedGraph& graph);

}  // namespace causalfold
