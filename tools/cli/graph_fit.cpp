#include "tools/cli/graph_fit.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/fitting/gaussian_fit.hpp"
#include "core/causal/fitting/loglinear_fit.hpp"
#include "core/io/graph_files.hpp"
#include "core/io/table_writer.hpp"
#include "core/io/text_rows.hpp"
#include "tools/cli/graph_precision.hpp"
#include "tools/cli/input_options.hpp"
#include "tools/cli/learn_run.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, bool> fitted_models{{"gaussian", false}, {"loglinear", true}};

struct GraphFitCommand {
  std::string graph;
  std::string path;
  DatasetOptions input{.leaves_covariates_in = true};
  std::optional<Index> matrix_samples;
  bool is_loglinear = false;
  GaussianFitOptions gaussian;
  LoglinearOptions loglinear;
  std::string equations;
  std::string precision;
  RunOptions run;
};

/// Takes the nodes that the input's options left out of the data out of the graph too.
NamedGraph without_nodes(const NamedGraph& graph, std::span<const std::string> left_out,
                         Monitor& monitor) {
  const std::unordered_set<std::string_view> is_left_out(left_out.begin(), left_out.end());
  NamedGraph rest{.kind = graph.kind};
  std::vector<Node> places;
  for (const std::string& name : graph.names) {
    places.push_back(is_left_out.contains(name) ? -1 : static_cast<Node>(rest.names.size()));
    if (places.back() >= 0) rest.names.push_back(name);
  }
  for (const auto& [from, to, from_mark, to_mark] : graph.edges) {
    if (places[from] >= 0 && places[to] >= 0)
      rest.edges.push_back({places[from], places[to], from_mark, to_mark});
  }
  if (const Index lost = std::ssize(graph.edges) - std::ssize(rest.edges); lost > 0) {
    monitor.warn(fmt::format("the model lacks {} of the graph, at variables that were left out",
                             format_count(lost, "edge")));
  }
  return rest;
}

std::string describe_deviance(const FitQuality& quality) {
  if (!quality.deviance) {
    return "no deviance: the complete graph has no fit, which takes more samples than variables, "
           "and none that is a weighted sum of others";
  }
  std::string line = fmt::format("deviance {:.4f} on {:.10g} degrees of freedom", *quality.deviance,
                                 quality.degrees_of_freedom);
  if (const std::optional<double> p_value = quality.p_value()) {
    line += fmt::format(", p-value {:.3g}", *p_value);
  } else if (quality.degrees_of_freedom > 0) {
    line += ", with too few samples for a p-value";
  }
  return line;
}

class GraphFitRun : public Run {
 public:
  explicit GraphFitRun(const GraphFitCommand& command)
      : Run(command.run),
        command_(&command),
        graph_(read_graph(command.graph, resources())),
        dataset_(read_dataset(command.path, command.input, resources(), monitor())),
        data_(observations_of(dataset_, command.input, command.matrix_samples)) {
    is_directed_ =
        std::ranges::any_of(graph_.edges, [](const Edge& edge) { return edge.has(Mark::arrow); }) ||
        command.gaussian.any_member || !command.equations.empty();
    graph_ = without_nodes(graph_, dataset_.left_out, monitor());
    open_device();
  }

  void fit() {
    if (command_->is_loglinear) return fit_categories();
    is_directed_ ? fit_equations() : fit_precision();
  }

 private:
  void fit_equations() {
    if (!command_->precision.empty()) throw InvalidInput("--precision is for undirected graphs");
    const DagFit fit = fit_dag(backend(), data_, graph_, command_->gaussian, monitor());
    begin_writing();
    write_graph(command_->run.output, fit.graph);
    if (!command_->equations.empty()) {
      write_rows(command_->equations, {"variable", "intercept", "error_variance", "r_squared"},
                 std::ssize(fit.equations), [&](Index i) -> TextRow {
                   const auto& [column, intercept, error_variance, r_squared] = fit.equations[i];
                   return {data_.names[column], intercept, error_variance, r_squared};
                 });
    }
    finish("a Gaussian DAG", fit.quality);
  }

  void fit_precision() {
    const UndirectedFit fit =
        fit_undirected(backend(), data_, graph_, command_->gaussian, monitor());
    begin_writing();
    write_graph(command_->run.output, fit.graph);
    if (!command_->precision.empty())
      write_precision(command_->precision, fit.graph, fit.diagonal, resources().threads);
    finish("an undirected Gaussian model", fit.quality);
  }

  void fit_categories() {
    const LoglinearFit fit =
        fit_loglinear(data_, graph_, command_->loglinear, resources(), monitor());
    begin_writing();
    Matrix counts(std::ssize(fit.fitted), 2);
    for (Index i = 0; i < counts.rows(); ++i) {
      counts(i, 0) = fit.observed[i];
      counts(i, 1) = fit.fitted[i];
    }
    write_table(command_->run.output,
                {counts.rows(), {"observed", "fitted"}, dataset_.sample_names}, resources().threads,
                counts.view());
    finish("a log-linear model", fit.quality);
  }

  void finish(std::string_view model, const FitQuality& quality) const {
    const Index variables = std::ssize(data_.names) - (command_->loglinear.counts.empty() ? 0 : 1);
    report(variables, quality);
    console().say(
        fmt::format("graph fit of {} with {}, on {} of {}: {}", model,
                    format_count(std::ssize(graph_.edges), "edge"),
                    format_count(data_.sample_count(), command_->is_loglinear ? "row" : "sample"),
                    format_count(variables, "variable"), describe_cost()));
    for (const std::string& remark : dataset_.remarks) console().say(remark);
    if (const Index unnamed = variables - std::ssize(graph_.names); unnamed > 0) {
      console().say(fmt::format("the model takes {} that the graph does not name as isolated",
                                format_count(unnamed, "variable")));
    }
    if (quality.pieces > 0) {
      console().say(fmt::format("{}, the largest of {}", format_count(quality.pieces, "piece"),
                                format_count(quality.largest_piece, "variable")));
    }
    console().say(fmt::format("log-likelihood {:.3f} with {:.10g} parameters; BIC {:.3f}",
                              quality.log_likelihood, quality.parameters, quality.bic()));
    console().say(describe_deviance(quality));
  }

  void report(Index variables, const FitQuality& quality) const {
    Json options{{"graph", command_->graph},
                 {"model", word_for(fitted_models, command_->is_loglinear)},
                 {"ranks", command_->gaussian.ranks},
                 {"any_member", command_->gaussian.any_member},
                 {"counts", command_->loglinear.counts},
                 {"correlation", command_->input.is_matrix}};
    options.update(describe(command_->input));
    Json figures{
        {"edges", graph_.edges.size()},          {"log_likelihood", quality.log_likelihood},
        {"parameters", quality.parameters},      {"bic", quality.bic()},
        {"deviance", or_null(quality.deviance)}, {"degrees_of_freedom", quality.degrees_of_freedom},
        {"p_value", or_null(quality.p_value())}, {"estimate_exists", !quality.is_on_boundary}};
    if (quality.pieces > 0)
      figures.update({{"pieces", quality.pieces}, {"largest_piece", quality.largest_piece}});
    write_report({{"command", "graph fit"},
                  {"options", options},
                  {"input",
                   {{"file", command_->path},
                    {"samples", data_.sample_count()},
                    {"remarks", dataset_.remarks},
                    {"variables", variables}}},
                  {"partial", false},
                  {"result", figures}});
  }

  const GraphFitCommand* command_;
  NamedGraph graph_;
  Dataset dataset_;
  Observations data_;
  bool is_directed_ = false;
};

void run_graph_fit(GraphFitCommand& command) {
  if (command.is_loglinear) {
    if (command.gaussian.ranks || command.gaussian.any_member || !command.equations.empty() ||
        !command.precision.empty())
      throw InvalidInput("--ranks, --any-member, --equations and --precision are for numbers");
    require_table_format(command.run.output);
  } else {
    if (!command.loglinear.counts.empty()) throw InvalidInput("--counts needs --model loglinear");
    std::ignore = graph_format_of(command.run.output);
    require_rows_format(command.equations);
    require_table_format(command.precision);
  }
  command.input.text.takes_words = command.is_loglinear;
  GraphFitRun(command).fit();
}

}  // namespace

void add_graph_fit(CLI::App& graph) {
  const auto command = std::make_shared<GraphFitCommand>();
  command->input.text.advice_on_words = " (for categories, pass --model loglinear)";
  CLI::App& sub =
      *graph.add_subcommand("fit", "A DAG's coefficients, or an undirected model's best fit")
           ->footer("Example: causalfold graph fit dag.tsv genes.csv -o coefficients.tsv");
  sub.add_option("GRAPH", command->graph, "A DAG or an undirected graph, in any format")
      ->required()
      ->type_name("");
  add_choice(sub, "--model", command->is_loglinear, fitted_models,
             "gaussian (the default) for numbers, loglinear for categories");
  add_ranks_option(sub, command->gaussian.ranks);
  sub.add_flag("--any-member", command->gaussian.any_member,
               "Fit one DAG of a CPDAG; its open edges get arbitrary directions");
  add_output_option(sub, "--equations", command->equations,
                    "Of a DAG, also write each intercept, error variance and R squared");
  add_output_option(sub, "--precision", command->precision,
                    "Of an undirected graph, also write the precision matrix: .csv, .tsv or .npy");
  sub.add_option("--counts", command->loglinear.counts,
                 "The column that says how often each row of categories occurred")
      ->option_text("NAME");
  add_input_options(sub, command->path, command->input);
  add_matrix_options(sub, command->input, command->matrix_samples);
  add_run_options(sub, command->run);
  sub.callback([command] { run_graph_fit(*command); });
}

}  // namespace causalfold::cli
