#include <fmt/format.h>

#include <boost/math/special_functions/beta.hpp>

#include "core/base/error.hpp"
#include "core/causal/false_discovery.hpp"
#include "core/causal/fitting/gaussian_sample.hpp"
#include "core/graph/causal_model.hpp"

namespace causalfold {
namespace {

NamedGraph dag_to_fit(const NamedGraph& graph, bool any_member) {
  const MixedGraph dag = dag_extending(graph);
  const auto open =
      std::ranges::find_if(graph.edges, [](const Edge& edge) { return !edge.has(Mark::arrow); });
  if (open != graph.edges.end() && !any_member) {
    throw InvalidInput(fmt::format(
        "the graph leaves directions open, as between {} and {}, and the coefficients depend on "
        "them; direct those edges, or pass --any-member to fit one DAG of the class",
        graph.names[open->from], graph.names[open->to]));
  }
  return named_graph(dag, graph.names, GraphKind::dag);
}

/// Of the variables; NaN if the values that are fitted are not the data's.
std::vector<double> means_of(const Observations& data, std::span<const Node> columns, bool ranks) {
  std::vector<double> means(columns.size(), NAN);
  if (data.matrix_samples || ranks) return means;
  for (std::size_t x = 0; x < columns.size(); ++x) {
    means[x] = 0;
    for (Index i = 0; i < data.values.rows(); ++i)
      means[x] += data.values(i, columns[x]) / static_cast<double>(data.values.rows());
  }
  return means;
}

/// No file format has infinities.
double bounded_exp(double exponent) { return std::exp(std::min(exponent, 690.0)); }

/// Enters the child's edges and its equation, and returns the share of its variance that is left.
double fit_family(const GaussianSample& sample, const MixedGraph& dag, Node child,
                  std::span<const double> means, DagFit& fit) {
  std::vector<Node> family;
  for (const auto& [node, edge] : dag.links(child)) {
    if (dag.points_from(node, edge)) family.push_back(node);
  }
  const Index last = std::ssize(family);
  family.push_back(child);
  const Matrix precision = sample.inverse(family, "a variable and its parents").matrix;
  const double left = 1 / precision(last, last);
  const auto spare = static_cast<double>(sample.samples() - last - 1);
  double intercept = means[child];
  for (Index j = 0; j < last; ++j) {
    const Index edge = dag.edge_of(family[j], child);
    const double units = bounded_exp(sample.log_deviation(child) - sample.log_deviation(family[j]));
    const double coefficient = -precision(j, last) * left;
    const double variance = left / spare * (precision(j, j) + coefficient * precision(j, last));
    const double t_squared = coefficient * coefficient / variance;
    fit.graph.statistics[edge] = {
        .strength = coefficient * units,
        .p_value = boost::math::ibeta(spare / 2, 0.5, spare / (spare + t_squared))};
    fit.graph.measures[EdgeMeasure::std_error][edge] = std::sqrt(variance) * units;
    intercept -= coefficient * units * means[family[j]];
  }
  fit.equations.push_back({sample.columns()[child], intercept,
                           left * bounded_exp(2 * sample.log_deviation(child)), 1 - left});
  return left;
}

}  // namespace

DagFit fit_dag(Backend& backend, const Observations& data, const NamedGraph& graph,
               const GaussianFitOptions& options, Monitor& monitor) {
  const NamedGraph directed = dag_to_fit(graph, options.any_member);
  const GaussianSample sample(backend, data, options, monitor);
  const MixedGraph dag = graph_over(directed, data.names, sample.columns());
  DagFit fit{sample.named(dag, GraphKind::dag)};
  fit.graph.columns = EdgeColumns::tests;
  fit.graph.measures[EdgeMeasure::std_error].resize(dag.edges().size());

  monitor.begin_phase("regressions", dag.node_count());
  const std::vector<double> means = means_of(data, sample.columns(), options.ranks);
  double log_determinant = 0;
  for (Node child = 0; child < dag.node_count(); ++child) {
    log_determinant += std::log(fit_family(sample, dag, child, means, fit));
    monitor.advance(1);
  }
  set_q_values(fit.graph.statistics, std::ssize(dag.edges()));
  fit.quality = sample.quality(std::ssize(dag.edges()), log_determinant);
  return fit;
}

}  // namespace causalfold
