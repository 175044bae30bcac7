#include <fmt/format.h>

#include "core/base/wording.hpp"
#include "core/causal/lingam.hpp"
#include "core/causal/score/score_search.hpp"
#include "tools/cli/learn.hpp"
#include "tools/cli/learn_run.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, ScoreKind> scores{{"bic", ScoreKind::bic}, {"bdeu", ScoreKind::bdeu}};
const std::map<std::string, bool> candidate_edges{{"blankets", true}, {"all", false}};

struct ScoreCommand : LearnCommand {
  ScoreOptions search;
};

Json options_of(const ScoreOptions& search) {
  using enum ScoreMethod;
  Json options{{"score", word_for(scores, search.score)},
               {"ranks", search.ranks},
               {"penalty", or_null(search.penalty)},
               {"max_parents", or_null(search.max_parents)}};
  if (search.score == ScoreKind::bdeu) options["prior_samples"] = search.prior_samples;
  if (search.method == ges) options["turning"] = search.turning;
  if (search.method == xges) options["trials"] = search.trials;
  if (search.method == boss || search.method == eqvar) options["restarts"] = search.restarts;
  if (search.selects_neighbors)
    options["candidates"] = word_for(candidate_edges, *search.selects_neighbors);
  return options;
}

void run_score_search(ScoreCommand& command) {
  ScoreOptions& options = command.search;
  options.seed = command.run.seed;
  options.validate();
  command.input.text.takes_words = options.score == ScoreKind::bdeu;
  LearnRun run(command);
  const Observations data = run.read_data(regression_job);
  options.knowledge = run.knowledge();
  const ScoreResult result = score_search(run.backend(), data, options, run.monitor());
  Findings findings{
      .options = options_of(options),
      .figures = {{"score", result.score}, {"penalty", result.penalty}},
      .summary = {fmt::format("{} with the score {:.3f}, at penalty {:.3g}",
                              format_count(std::ssize(result.graph.edges), "edge"), result.score,
                              result.penalty)},
      .on_stop =
          "stopped early; the result is the best graph so far, with its edges marked unfinished"};
  if (result.error_variance) findings.figures["error_variance"] = *result.error_variance;
  const auto learn = [&](Backend& backend, const Observations& drawn, Monitor& monitor) {
    return score_search(backend, drawn, options, monitor).graph;
  };
  run.finish(result.graph, learn, findings);
}

void add_score_options(CLI::App& sub, ScoreOptions& options) {
  using enum ScoreMethod;
  add_penalty_option(sub, options.penalty);
  sub.add_option("--max-parents", options.max_parents, "Of each variable. Default: n / log n")
      ->option_text("N");
  if (options.method == eqvar) {
    add_choice(sub, "--candidates", options.selects_neighbors, candidate_edges,
               "The edges to search among. Default: all, if samples outnumber variables");
  } else {
    auto* score = add_choice(sub, "--score", options.score, scores,
                             "bic (the default) for numbers, bdeu for categories");
    sub.add_option("--prior-samples", options.prior_samples,
                   "BDeu's equivalent sample size. Default: 1")
        ->option_text("N")
        ->needs(score);
    add_ranks_option(sub, options.ranks);
  }
  if (options.method == ges) {
    sub.add_flag_callback(
        "--no-turning", [&options] { options.turning = false; },
        "Only one forward and one backward phase");
  } else if (options.method == xges) {
    sub.add_flag_callback(
        "--no-trials", [&options] { options.trials = false; },
        "Stop at the first local optimum (XGES-0)");
  } else {
    sub.add_option("--restarts", options.restarts,
                   "How long to shake the best order and search again. Default: 20")
        ->option_text("N");
  }
}

void add_score_method(CLI::App& learn, const std::string& name, ScoreMethod method,
                      const std::string& help) {
  if (is_needless(learn, name)) return;
  const auto command = std::make_shared<ScoreCommand>();
  command->search.method = method;
  if (method != ScoreMethod::eqvar)
    command->input.text.advice_on_words = " (for categories, pass --score bdeu)";
  CLI::App& sub = add_learn_method(learn, *command, name, help);
  add_score_options(sub, command->search);
  add_learn_options(sub, *command);
  sub.callback([command] { run_score_search(*command); });
}

struct LingamCommand : LearnCommand {
  LingamOptions options;
};

void run_lingam(LingamCommand& command) {
  validate_penalty(command.options.penalty);
  LearnRun run(command);
  const Observations data = run.read_data(lingam_job);
  command.options.knowledge = run.knowledge();
  const LingamResult result = direct_lingam(run.backend(), data, command.options, run.monitor());
  std::vector<std::string> order;
  order.reserve(result.order.size());
  for (const Node column : result.order) order.push_back(data.names[column]);
  const auto learn = [&](Backend& backend, const Observations& drawn, Monitor& monitor) {
    return direct_lingam(backend, drawn, command.options, monitor).graph;
  };
  run.finish(result.graph, learn,
             {.options = {{"penalty", or_null(command.options.penalty)}},
              .figures = {{"order", order}},
              .summary = {fmt::format("{}, in the causal order {}",
                                      format_count(std::ssize(result.graph.edges), "edge"),
                                      format_list(order))}});
}

void add_lingam(CLI::App& learn) {
  if (is_needless(learn, "lingam")) return;
  const auto command = std::make_shared<LingamCommand>();
  CLI::App& sub =
      add_learn_method(learn, *command, "lingam", "A whole DAG, where the errors are not Gaussian");
  add_penalty_option(sub, command->options.penalty);
  add_learn_options(sub, *command, false);
  sub.callback([command] { run_lingam(*command); });
}

}  // namespace

void add_score_methods(CLI::App& learn) {
  using enum ScoreMethod;
  add_score_method(learn, "ges", ges, "Greedy equivalence search");
  add_score_method(learn, "xges", xges, "Its successor, which finds better scores");
  add_score_method(learn, "boss", boss, "A search over orders, the best on dense graphs");
  add_score_method(learn, "eqvar", eqvar, "A whole DAG, where all errors have one variance");
  add_lingam(learn);
}

}  // namespace causalfold::cli
