#include "core/causal/regression/total_conditioning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/backend/host_math.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/wording.hpp"
#include "core/causal/false_discovery.hpp"
#include "core/causal/fisher_z.hpp"

namespace causalfold {
namespace {

/// One step of Gauss-Jordan elimination in place, among some rows.
void eliminate(Matrix& matrix, Node pivot, std::span<const Node> rows) {
  const double variance = std::exchange(matrix(pivot, pivot), 1);
  if (!(variance > 100 * min_variance)) {
    throw InvalidInput(
        "some variable is a weighted sum of others, so no test can be given all the rest; --drop "
        "it, or select by the log penalty");
  }
  for (double& value : matrix.row(pivot)) value /= variance;
  for (const Node row : rows) {
    if (row == pivot) continue;
    const double factor = std::exchange(matrix(row, pivot), 0);
    sum_rows(matrix, std::array{row, pivot}, std::array{1.0, -factor}, matrix.row(row));
  }
}

/// By blocks of pivots, whose rows stay in the cache. False if the monitor stopped it.
bool invert(Matrix& matrix, int threads, Monitor& monitor) {
  constexpr Node block = 24;
  const auto count = static_cast<Node>(matrix.rows());
  for (Node first = 0; first < count; first += block) {
    if (monitor.should_stop()) return false;
    std::vector<Node> pivots(std::min(block, count - first));
    std::iota(pivots.begin(), pivots.end(), first);
    for (const Node pivot : pivots) eliminate(matrix, pivot, pivots);
    parallel_for(threads, count, 32, [&](Index row) {
      if (row >= first && row < first + block) return;
      std::vector<Node> rows{static_cast<Node>(row)};
      std::vector<double> weights{1};
      for (const Node pivot : pivots) {
        rows.push_back(pivot);
        weights.push_back(-std::exchange(matrix(row, pivot), 0));
      }
      sum_rows(matrix, rows, weights, matrix.row(row));
    });
    monitor.advance(block);
  }
  return true;
}

}  // namespace

NamedGraph condition_on_all(const CorrelationTable& table, double alpha, const Knowledge& knowledge,
                            Monitor& monitor) {
  const Node count = table.variables();
  const Index spare = table.samples() - (count - 2);
  if (spare < FisherZTest::min_samples) {
    throw InvalidInput(
        fmt::format("total conditioning on {} needs at least {}, and there are {}; select by the "
                    "log penalty or the lasso",
                    format_count(count, "variable"), format_count(count + 2, "sample"),
                    format_count(table.samples())));
  }
  table.resources().require(bytes_of<double>(Index{count} * count), "total conditioning",
                            "keep fewer variables with --top-variable");
  monitor.begin_phase("total conditioning", count);
  Matrix precision = table.block(all_nodes(count));
  NamedGraph graph{.kind = GraphKind::undirected, .columns = EdgeColumns::tests};
  if (!invert(precision, table.resources().threads, monitor)) return graph;

  for (Node x = 0; x < count; ++x) {
    for (Node y = 0; y < x; ++y) {
      const double correlation = -precision(x, y) / std::sqrt(precision(x, x) * precision(y, y));
      const Evidence found = fisher_z_evidence(std::clamp(correlation, -1.0, 1.0), spare);
      if (found.p_value * (count - 1) >= alpha || knowledge.parts(x, y)) continue;
      graph.edges.push_back({y, x});
      graph.statistics.push_back({found.strength, found.p_value});
    }
  }
  set_q_values(graph.statistics, Index{count} * (count - 1) / 2);
  return graph;
}

}  // namespace causalfold
