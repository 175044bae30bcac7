#include "core/causal/fitting/loglinear_fit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/fitting/proportional_fitting.hpp"
#include "core/causal/scales.hpp"
#include "core/kernels/contingency.hpp"

namespace causalfold {
namespace {

/// Rows of levels with their counts. The variables are numbered by name.
struct CountedRows {
  std::span<const std::string> names;
  std::vector<Node> columns;
  std::vector<std::vector<std::uint8_t>> values;  ///< For each variable.
  std::vector<int> levels;
  std::vector<double> counts;
  double total = 0;

  [[nodiscard]] double cells_of(std::span<const Node> nodes) const {
    double cells = 1;
    for (const Node x : nodes) cells *= levels[x];
    return cells;
  }

  /// For each row, the count of its combination of these variables, and how many combinations
  /// occur.
  [[nodiscard]] std::pair<std::vector<double>, double> margin_of(
      std::span<const Node> nodes) const {
    std::vector<Index> groups(counts.size());
    Index group_count = 1;
    for (const Node x : nodes) {
      std::vector<Index> split(group_count * levels[x], -1);
      group_count = 0;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        Index& group = split[groups[i] * levels[x] + values[x][i]];
        if (group < 0) group = group_count++;
        groups[i] = group;
      }
    }
    std::vector<double> sums(group_count);
    for (std::size_t i = 0; i < groups.size(); ++i) sums[groups[i]] += counts[i];
    std::vector<double> by_row(groups.size());
    std::ranges::transform(groups, by_row.begin(), [&](Index group) { return sums[group]; });
    return {std::move(by_row), group_count - std::ranges::count(sums, 0)};
  }
};

std::vector<double> finite_column(const Observations& data, Node column) {
  std::vector<double> values(data.values.rows());
  copy_rows(data.values.transposed().middle_rows(column, 1), values.data());
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw InvalidInput(fmt::format("{} has values that are not finite", data.names[column]));
  return values;
}

std::vector<double> counts_in(const Observations& data, const std::string& name) {
  constexpr double largest_count = 1e15;  // Words are far above it.
  std::vector<double> counts =
      finite_column(data, find_name(data.names, name, "--counts", "columns"));
  const auto bad =
      std::ranges::find_if(counts, [](double count) { return count < 0 || count > largest_count; });
  if (bad != counts.end()) {
    throw InvalidInput(fmt::format("row {} of {} is no count from 0 to 1e15",
                                   data.row_number(bad - counts.begin()), name));
  }
  return counts;
}

CountedRows count_rows(const Observations& data, const std::string& counts) {
  if (data.matrix_samples || data.covariates != nullptr)
    throw InvalidInput("categories have no correlation matrix, and take no covariates");
  CountedRows rows{data.names, order_by_name(data.names)};
  rows.counts =
      counts.empty() ? std::vector<double>(data.values.rows(), 1) : counts_in(data, counts);
  rows.total = std::accumulate(rows.counts.begin(), rows.counts.end(), 0.0);
  if (rows.total == 0) throw InvalidInput("all counts are 0");
  std::erase_if(rows.columns, [&](Node column) { return data.names[column] == counts; });
  if (rows.columns.empty()) throw InvalidInput("there are no variables besides the counts");
  for (const Node column : rows.columns) {
    std::vector<double> values = finite_column(data, column);
    rows.levels.push_back(static_cast<int>(replace_by_levels(values, CategoryView::most_levels)));
    if (rows.levels.back() > CategoryView::most_levels) {
      throw InvalidInput(
          fmt::format("{} has over {} different values, too many for categories; group them, "
                      "--drop it, or name it in --counts",
                      data.names[column], CategoryView::most_levels));
    }
    rows.values.emplace_back(values.begin(), values.end());
  }
  return rows;
}

/// Each row's fitted probability, as a product over pieces.
class PieceProduct {
 public:
  explicit PieceProduct(const CountedRows& rows) : rows_(&rows), logs_(rows.counts.size()) {}

  [[nodiscard]] const std::vector<double>& logs() const { return logs_; }
  [[nodiscard]] double parameters() const { return parameters_; }
  [[nodiscard]] const std::vector<Node>& empty_margin() const { return empty_margin_; }

  void add_complete(std::span<const Node> nodes, double sign) {
    const auto [counts, filled] = rows_->margin_of(nodes);
    const double cells = rows_->cells_of(nodes);
    if (filled < cells && empty_margin_.empty()) empty_margin_.assign(nodes.begin(), nodes.end());
    parameters_ += sign * (cells - 1);
    for (std::size_t i = 0; i < logs_.size(); ++i) multiply(i, counts[i], sign);
  }

  void add_incomplete(std::span<const Node> nodes, const MixedGraph& graph,
                      const Monitor& monitor) {
    std::vector<Index> cells(logs_.size());
    std::vector<int> levels;
    Index stride = 1;
    for (const Node x : nodes) {
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += stride * rows_->values[x][i];
      stride *= levels.emplace_back(rows_->levels[x]);
    }
    std::vector<double> observed(stride);
    for (std::size_t i = 0; i < cells.size(); ++i) observed[cells[i]] += rows_->counts[i];
    const TableFit fit = fit_table(observed, levels, induced_graph(graph, nodes), monitor);
    if (!fit.has_converged) {
      throw InvalidInput(fmt::format(
          "the estimate does not exist, or all but: the fit of the piece {} keeps moving toward "
          "counts of 0, since its table has too many empty cells; merge rare levels, or fit a "
          "sparser graph",
          list_nodes(nodes, rows_->names, rows_->columns)));
    }
    if (empty_margin_.empty()) {
      for (const Node place : fit.empty_margin) empty_margin_.push_back(nodes[place]);
    }
    parameters_ += fit.parameters;
    for (std::size_t i = 0; i < logs_.size(); ++i) multiply(i, fit.counts[cells[i]], 1);
  }

 private:
  /// A row that is impossible on a separator is impossible on its atom too.
  void multiply(std::size_t row, double count, double sign) {
    logs_[row] += count > 0 ? sign * std::log(count / rows_->total) : -INFINITY;
  }

  const CountedRows* rows_;
  std::vector<double> logs_;
  double parameters_ = 0;
  std::vector<Node> empty_margin_;
};

void require_room_for_table(const CountedRows& rows, std::span<const Node> nodes,
                            const Resources& resources) {
  const double cells = rows.cells_of(nodes);
  const std::string table = "the table of " + list_nodes(nodes, rows.names, rows.columns);
  if (cells > most_table_cells) {
    throw InvalidInput(fmt::format(
        "no complete separator splits {}, which has {:.3g} cells, and the limit is {}; break its "
        "long cycles, or add chords to them",
        table, cells, format_count(most_table_cells)));
  }
  resources.require(bytes_of<double>(4 * static_cast<Index>(cells)), table, "fit a sparser graph");
}

/// Without the edges of variables with one level, which have no parameters.
MixedGraph graph_of_rows(const NamedGraph& graph, const CountedRows& rows) {
  const MixedGraph all = graph_over(graph, rows.names, rows.columns);
  std::vector<Edge> edges(all.edges().begin(), all.edges().end());
  std::erase_if(edges, [&](const Edge& edge) {
    return rows.levels[edge.from] == 1 || rows.levels[edge.to] == 1;
  });
  return {all.node_count(), std::move(edges)};
}

}  // namespace

LoglinearFit fit_loglinear(const Observations& data, const NamedGraph& graph,
                           const LoglinearOptions& options, const Resources& resources,
                           Monitor& monitor) {
  require_undirected(graph, "a log-linear model");
  if (std::ranges::count(graph.names, options.counts) > 0)
    throw InvalidInput(fmt::format("--counts names {}, a node of the graph", options.counts));
  const CountedRows rows = count_rows(data, options.counts);
  const MixedGraph own = graph_of_rows(graph, rows);
  const std::vector<Atom> atoms = atoms_of(own, monitor);
  for (const Atom& atom : atoms) {
    if (!is_complete(own, atom.nodes)) require_room_for_table(rows, atom.nodes, resources);
  }

  monitor.begin_phase("fitting the pieces", static_cast<double>(atoms.size()));
  PieceProduct product(rows);
  for (const Atom& atom : atoms) {
    monitor.throw_if_stopped();
    is_complete(own, atom.nodes) ? product.add_complete(atom.nodes, 1)
                                 : product.add_incomplete(atom.nodes, own, monitor);
    if (!atom.separator.empty()) product.add_complete(atom.separator, -1);
    monitor.advance(1);
  }

  const std::vector<Node> all = all_nodes(own.node_count());
  LoglinearFit fit{.observed = rows.margin_of(all).first,
                   .quality = {.samples = rows.total,
                               .samples_per_degree = 5,
                               .parameters = product.parameters(),
                               .degrees_of_freedom = rows.cells_of(all) - 1 - product.parameters(),
                               .is_on_boundary = !product.empty_margin().empty()}};
  double saturated = 0;
  for (std::size_t i = 0; i < rows.counts.size(); ++i) {
    fit.fitted.push_back(rows.total * std::exp(product.logs()[i]));
    if (rows.counts[i] == 0) continue;
    fit.quality.log_likelihood += rows.counts[i] * product.logs()[i];
    saturated += rows.counts[i] * std::log(fit.observed[i] / rows.total);
  }
  fit.quality.deviance = std::max(0.0, 2 * (saturated - fit.quality.log_likelihood));
  fit.quality.count_pieces(atoms);
  if (fit.quality.is_on_boundary) {
    monitor.warn(fmt::format(
        "the estimate does not exist, since some combination of {} never occurs; this is the limit "
        "in which it has probability 0, so the degrees of freedom are too many to give a p-value",
        list_nodes(product.empty_margin(), rows.names, rows.columns)));
  }
  return fit;
}

}  // namespace causalfold
