#include "core/causal/constraint_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/causal/false_discovery.hpp"
#include "core/causal/fisher_z.hpp"
#include "core/causal/oracle.hpp"
#include "core/causal/orient.hpp"
#include "core/causal/preparation.hpp"
#include "core/causal/restricted_test.hpp"
#include "core/causal/resumable_test.hpp"

namespace causalfold {
namespace {

void warn_of_budget(const Skeleton& skeleton, Monitor& monitor) {
  const Index edges = std::ranges::count(skeleton.notes, Note::cut_short);
  if (edges == 0) return;
  std::string message = fmt::format(
      "the work budget cut short the search for {}, marked cut_short; raise it with --budget, or "
      "lift it with --exhaustive",
      format_count(edges, "edge"));
  if (skeleton.omitted_tests > 0 && skeleton.tests > 0) {
    message +=
        fmt::format(" (forecast: up to {:.2g} tests, or {})", skeleton.omitted_tests,
                    format_duration(skeleton.omitted_tests * skeleton.seconds / skeleton.tests));
  }
  monitor.warn(message);
}

void note_untested(Skeleton& skeleton, Monitor& monitor) {
  Index count = 0;
  for (Index edge = 0; edge < std::ssize(skeleton.evidence); ++edge) {
    if (!skeleton.evidence[edge].lacks_samples) continue;
    skeleton.note(edge, Note::lacks_tests);
    ++count;
  }
  if (count == 0) return;
  monitor.warn(
      fmt::format("some tests had too few samples to be made, so {} may be indirect, marked "
                  "untested; merge rare levels, or --drop variables with many gaps",
                  format_count(count, "edge")));
}

TripleCounts run_later_stages(Skeleton& skeleton, const ConstraintOptions& options,
                              const SearchSetting& setting) {
  using enum ConstraintMethod;
  if (options.method == rfci) return orient_rfci(skeleton, options.colliders, setting);
  if (options.method == fci && !skeleton.stopped)
    search_possible_dsep(skeleton, options.possible_dsep, setting);
  if (options.skeleton || skeleton.stopped) return {};
  return (options.method == fci ? orient_fci : orient_pc)(skeleton, options.colliders, setting);
}

std::vector<EdgeStatistics> statistics_of(const Skeleton& skeleton) {
  std::vector<EdgeStatistics> statistics(skeleton.evidence.size());
  for (Index i = 0; i < std::ssize(statistics); ++i) {
    const Evidence& evidence = skeleton.evidence[i];
    statistics[i] = {
        .strength = evidence.strength, .p_value = evidence.p_value, .note = skeleton.notes[i]};
  }
  const Index nodes = skeleton.graph.node_count();
  set_q_values(statistics, nodes * (nodes - 1) / 2);
  return statistics;
}

/// After orientation: a weak edge still shields triples and still serves as a neighbor in tests.
void keep_edges_at(double fdr, const Knowledge& knowledge, NamedGraph& graph) {
  Index kept = 0;
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
    if (graph.statistics[i].q_value > fdr &&
        !knowledge.joins(graph.edges[i].from, graph.edges[i].to))
      continue;
    graph.edges[kept] = graph.edges[i];
    graph.statistics[kept++] = graph.statistics[i];
  }
  graph.edges.resize(kept);
  graph.statistics.resize(kept);
}

Candidates blankets_of(Backend& backend, const Observations& data, const Matrix& rows,
                       const ConstraintOptions& options, Monitor& monitor) {
  CorrelationTable table(backend, data, rows, monitor);
  NamedGraph graph = find_blankets(
      table, {.method = options.blankets, .penalty = options.penalty, .alpha = options.alpha},
      monitor);
  Candidates blankets{.edges = std::move(graph.edges), .stopped = graph.partial};
  for (const Edge& edge : blankets.edges) {
    Evidence& marginal = blankets.evidence.emplace_back(
        fisher_z_evidence(table(edge.from, edge.to), table.samples()));
    marginal.separated = marginal.p_value >= options.alpha;
  }
  return blankets;
}

}  // namespace

void ConstraintOptions::validate() const {
  require_option(alpha > 0 && alpha < 1, "--alpha must be above 0 and below 1", alpha);
  require_option(budget >= 1, "--budget must be at least 1", budget);
  if (max_depth) require_option(*max_depth >= 0, "--max-depth must be at least 0", *max_depth);
  if (fdr) require_option(*fdr > 0 && *fdr <= 1, "--fdr must be above 0 and at most 1", *fdr);
  validate_penalty(penalty);
  if (starts_from_blankets() && is_for_categories(test))
    throw InvalidInput(
        "Markov blankets are found among numbers; for categories, use pc, or boss with --score "
        "bdeu");
}

ConstraintResult constraint_search(IndependenceTest& test, const ConstraintOptions& options,
                                   const Resources& resources, Monitor& monitor,
                                   Candidates blankets) {
  options.validate();
  const int deepest = test.traits().max_depth;
  ResumableTest resumable(test);
  SearchSetting setting{.test = monitor.checkpoint() != nullptr ? &resumable : &test,
                        .monitor = &monitor,
                        .max_depth = std::min(deepest, options.max_depth.value_or(deepest)),
                        .budget = options.exhaustive ? INFINITY : options.budget,
                        .has_hidden_causes = options.allows_hidden_causes(),
                        .knowledge = options.knowledge,
                        .resources = resources};
  ConstraintResult result{.blanket_edges = std::ssize(blankets.edges)};
  std::optional<RestrictedTest> from_blankets;
  if (options.starts_from_blankets()) {
    from_blankets.emplace(*setting.test, all_nodes(test.traits().variables), std::move(blankets));
    from_blankets->test_only_triangles();
    setting.test = &*from_blankets;
    // Within a piece, a pair may have been joined only by what lies outside, so the search goes on.
    if (options.method == ConstraintMethod::decompose)
      result.pieces = learn_by_pieces(from_blankets->start(), setting);
  }
  Skeleton skeleton = find_skeleton(setting);
  const Index first_edges = std::ssize(skeleton.graph.edges());
  result.triples = run_later_stages(skeleton, options, setting);
  // The stages that were not run could change any edge.
  if (skeleton.stopped && (!options.skeleton || setting.has_hidden_causes))
    std::ranges::fill(skeleton.notes, Note::unfinished);
  note_untested(skeleton, monitor);
  warn_of_budget(skeleton, monitor);

  const std::span<const Edge> edges = skeleton.graph.edges();
  NamedGraph& graph =
      result.graph = {.edges = {edges.begin(), edges.end()},
                      .kind = setting.has_hidden_causes ? GraphKind::pag : GraphKind::cpdag,
                      .partial = skeleton.stopped,
                      .columns = test.traits().is_exact ? EdgeColumns::none : EdgeColumns::tests,
                      .statistics = statistics_of(skeleton)};
  if (options.skeleton || skeleton.stopped) {
    graph.kind = GraphKind::undirected;
    for (Edge& edge : graph.edges) edge = {edge.from, edge.to};
  }
  result.edges_after_depth = std::move(skeleton.edges_after_depth);
  result.edges_removed_later = first_edges - std::ssize(edges);
  result.edges_before_fdr = std::ssize(edges);
  result.edges_at_reported_fdr = std::ranges::count_if(graph.statistics, [](const auto& edge) {
    return edge.q_value <= ConstraintResult::reported_fdr;
  });
  if (options.fdr) keep_edges_at(*options.fdr, options.knowledge, graph);
  return result;
}

ConstraintResult constraint_search(const CausalModel& oracle, const ConstraintOptions& options,
                                   const Resources& resources, Monitor& monitor) {
  OracleTest test(oracle, resources.threads);
  ConstraintResult result =
      constraint_search(test, options, resources, monitor,
                        options.starts_from_blankets() ? test.blankets() : Candidates());
  result.graph.names = oracle.names;
  return result;
}

ConstraintResult constraint_search(Backend& backend, const Observations& data,
                                   const ConstraintOptions& options, Monitor& monitor) {
  options.validate();
  Demands demands = demands_of(options.test);
  if (options.starts_from_blankets()) {
    demands.takes_gaps = false;
    demands.needs_definite = true;
    demands.for_levels = "--test g2 to pc";
  } else if (!is_for_categories(options.test) && !data.allows_gaps) {
    require_room_for_correlations(backend, data.shape());
  }
  Variables variables = prepare_data(data, demands, backend.resources(), monitor);
  Candidates blankets;
  if (options.starts_from_blankets())
    blankets = blankets_of(backend, data, variables.rows, options, monitor);
  const auto test =
      make_test(backend, data, std::move(variables.rows), options.test, options.alpha);
  ConstraintOptions of_variables = options;
  of_variables.knowledge = options.knowledge.select(variables.columns, data.values.cols());
  ConstraintResult result =
      constraint_search(*test, of_variables, backend.resources(), monitor, std::move(blankets));

  const Index tested = std::ssize(result.graph.edges);
  restore_columns(result.graph, variables, data, options.knowledge, monitor);
  result.edges_before_fdr += std::ssize(result.graph.edges) - tested;
  result.edges_at_reported_fdr += std::ssize(variables.duplicates);
  return result;
}

}  // namespace causalfold
