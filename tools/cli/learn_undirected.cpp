#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/regression/glasso.hpp"
#include "core/io/table_writer.hpp"
#include "tools/cli/graph_precision.hpp"
#include "tools/cli/learn.hpp"
#include "tools/cli/learn_run.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, bool> joining_rules{{"or", false}, {"and", true}};

struct BlanketCommand : LearnCommand {
  BlanketOptions options;
};

void run_blanket(BlanketCommand& command) {
  BlanketOptions& options = command.options;
  options.validate();
  LearnRun run(command);
  const Observations data = run.read_data(regression_job);
  options.knowledge = run.knowledge();
  const auto learn = [&](Backend& backend, const Observations& drawn, Monitor& monitor) {
    return markov_blankets(backend, drawn, options, monitor);
  };
  const NamedGraph graph = learn(run.backend(), data, run.monitor());
  run.finish(graph, learn,
             {.options = {{"by", word_for(blanket_methods, options.method)},
                          {"penalty", or_null(options.penalty)},
                          {"rule", word_for(joining_rules, options.needs_both)},
                          {"alpha", options.alpha},
                          {"ranks", options.ranks}},
              .summary = {format_count(std::ssize(graph.edges), "edge")}});
}

void add_blanket(CLI::App& learn) {
  if (is_needless(learn, "blanket")) return;
  const auto command = std::make_shared<BlanketCommand>();
  BlanketOptions& options = command->options;
  CLI::App& sub = add_learn_method(learn, *command, "blanket", "Each variable's Markov blanket");
  auto* by = add_choice(
      sub, "--by", options.method, blanket_methods,
      "Regression with the log penalty (the default) or the lasso, or total conditioning");
  auto* penalty = add_penalty_option(sub, options.penalty);
  auto* rule = add_choice(
      sub, "--rule", options.needs_both, joining_rules,
      "Join two variables if one selects the other (or, the default), or only if both do");
  auto* alpha =
      sub.add_option(
             "--alpha", options.alpha,
             "For total conditioning: the chance of a false member in a blanket. Default: 0.01")
          ->option_text("A")
          ->needs(by);
  add_ranks_option(sub, options.ranks);
  add_learn_options(sub, *command);
  sub.callback([=] {
    const bool is_total = command->options.method == BlanketMethod::total;
    if (is_total ? penalty->count() + rule->count() > 0 : alpha->count() > 0)
      throw InvalidInput("--alpha is for --by total, and --penalty and --rule are for regressions");
    run_blanket(*command);
  });
}

struct GlassoCommand : LearnCommand {
  GlassoOptions options;
  std::string precision;
};

void run_glasso(GlassoCommand& command) {
  GlassoOptions& options = command.options;
  options.validate();
  require_table_format(command.precision);
  LearnRun run(command);
  const Observations data = run.read_data(regression_job);
  options.knowledge = run.knowledge();
  const GlassoResult result = graphical_lasso(run.backend(), data, options, run.monitor());
  if (!command.precision.empty())
    result.graph.partial
        ? run.monitor().warn("the precision matrix is unfinished, and was not written")
        : write_precision(command.precision, result.graph, result.diagonal,
                          run.resources().threads);
  const auto learn = [&](Backend& backend, const Observations& drawn, Monitor& monitor) {
    return graphical_lasso(backend, drawn, options, monitor).graph;
  };
  run.finish(result.graph, learn,
             {.options = {{"lambda", or_null(options.lambda)},
                          {"unscaled", options.unscaled},
                          {"ranks", options.ranks}},
              .figures = {{"lambda", result.lambda},
                          {"blocks", result.blocks},
                          {"largest_block", result.largest_block}},
              .summary = {fmt::format("{} at lambda {:.3g}, in {}, the largest of {}",
                                      format_count(std::ssize(result.graph.edges), "edge"),
                                      result.lambda, format_count(result.blocks, "block"),
                                      format_count(result.largest_block, "variable"))}});
}

void add_glasso(CLI::App& learn) {
  if (is_needless(learn, "glasso")) return;
  const auto command = std::make_shared<GlassoCommand>();
  CLI::App& sub =
      add_learn_method(learn, *command, "glasso", "The graphical lasso", " --lambda 0.3");
  sub.add_option("--lambda", command->options.lambda,
                 "The penalty; higher is sparser. Default: above the correlations of chance")
      ->option_text("L");
  sub.add_flag("--unscaled", command->options.unscaled,
               "Work on the covariances, not the correlations");
  add_output_option(sub, "--precision", command->precision,
                    "Also write the precision matrix: .csv, .tsv or .npy");
  add_ranks_option(sub, command->options.ranks);
  add_learn_options(sub, *command);
  sub.callback([command] { run_glasso(*command); });
}

}  // namespace

void add_undirected_methods(CLI::App& learn) {
  add_blanket(learn);
  add_glasso(learn);
}

}  // namespace causalfold::cli
