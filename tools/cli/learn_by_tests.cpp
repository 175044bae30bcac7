#include <fmt/format.h>

#include "core/base/wording.hpp"
#include "core/causal/constraint_search.hpp"
#include "tools/cli/learn.hpp"
#include "tools/cli/learn_run.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, TestKind> tests{{"fisher-z", TestKind::fisher_z},
                                            {"spearman", TestKind::spearman},
                                            {"g2", TestKind::g2},
                                            {"chi2", TestKind::chi2}};
const std::map<std::string, ColliderRule> collider_rules{
    {"majority", ColliderRule::majority}, {"conservative", ColliderRule::conservative}};
const std::map<std::string, PossibleDsep> scopes{{"shrunk", PossibleDsep::shrunk},
                                                 {"full", PossibleDsep::full}};

struct ConstraintCommand : LearnCommand {
  ConstraintOptions search;
};

Json options_of(const ConstraintCommand& command) {
  const ConstraintOptions& search = command.search;
  Json options{{"test", command.oracle.empty() ? word_for(tests, search.test) : "oracle"},
               {"alpha", search.alpha},
               {"colliders", word_for(collider_rules, search.colliders)},
               {"skeleton", search.skeleton},
               {"max_depth", or_null(search.max_depth)},
               {"fdr", or_null(search.fdr)},
               {"budget", search.budget},
               {"exhaustive", search.exhaustive}};
  if (search.method == ConstraintMethod::fci)
    options["pdsep"] = word_for(scopes, search.possible_dsep);
  if (search.starts_from_blankets()) {
    options.update(
        {{"by", word_for(blanket_methods, search.blankets)}, {"penalty", or_null(search.penalty)}});
  }
  return options;
}

std::string describe_stop(const ConstraintResult& result) {
  if (result.edges_after_depth.empty()) {
    return "stopped before the first pass over all pairs was complete; that the partial result "
           "lacks an edge says nothing about the data";
  }
  return fmt::format("stopped after depth {}; the result is partial, with {} marked unfinished",
                     result.edges_after_depth.size() - 1,
                     format_count(result.graph.count(Note::unfinished), "edge"));
}

Findings findings_of(const ConstraintCommand& command, const ConstraintResult& result) {
  const ConstraintOptions& options = command.search;
  const NamedGraph& graph = result.graph;
  Findings findings{.options = options_of(command),
                    .figures = {{"edges_at_fdr_0.05", result.edges_at_reported_fdr},
                                {"edges_before_fdr", result.edges_before_fdr},
                                {"edges_after_depth", result.edges_after_depth},
                                {"edges_removed_later", result.edges_removed_later},
                                {"colliders", result.triples.colliders},
                                {"ambiguous_triples", result.triples.ambiguous}},
                    .on_stop = describe_stop(result)};
  std::vector<std::string>& summary = findings.summary;
  if (options.starts_from_blankets()) {
    findings.figures["blanket_edges"] = result.blanket_edges;
    summary.push_back(
        fmt::format("the Markov blankets have {}", format_count(result.blanket_edges, "edge")));
  }
  if (options.method == ConstraintMethod::decompose) {
    findings.figures.update(
        {{"pieces", result.pieces.pieces}, {"largest_piece", result.pieces.largest}});
    summary.push_back(fmt::format("they fall into {}, the largest of {}",
                                  format_count(result.pieces.pieces, "piece"),
                                  format_count(result.pieces.largest, "variable")));
  }
  if (graph.columns == EdgeColumns::tests) {
    summary.push_back(
        fmt::format("{} at alpha {} for each test; at a 5% false discovery rate, {} hold",
                    format_count(result.edges_before_fdr, "edge"), options.alpha,
                    format_count(result.edges_at_reported_fdr)));
  }
  if (options.allows_hidden_causes()) {
    summary.push_back(fmt::format(
        "the tests for hidden causes removed {} from PC's skeleton; the work budget touched {}",
        format_count(result.edges_removed_later, "edge"),
        format_count(graph.count(Note::cut_short), "edge")));
  }
  if (options.fdr) {
    summary.push_back(fmt::format("--fdr {} kept {}", *options.fdr,
                                  format_count(std::ssize(graph.edges), "edge")));
  }
  return findings;
}

void run_constraint_search(ConstraintCommand& command) {
  ConstraintOptions& options = command.search;
  options.validate();
  command.input.text.takes_words = is_for_categories(options.test);
  LearnRun run(command);
  ConstraintResult result;
  if (command.oracle.empty()) {
    const Observations data = run.read_data([&](const Observations& read) {
      return options.starts_from_blankets() ? regression_job(read) : test_job(read, options.test);
    });
    options.knowledge = run.knowledge();
    result = constraint_search(run.backend(), data, options, run.monitor());
  } else {
    const CausalModel model = run.read_oracle();
    options.knowledge = run.knowledge();
    result = constraint_search(model, options, command.run.resources, run.monitor());
  }
  const auto learn = [&](Backend& backend, const Observations& drawn, Monitor& monitor) {
    return constraint_search(backend, drawn, options, monitor).graph;
  };
  const Findings findings = findings_of(command, result);
  run.finish(std::move(result.graph), learn, findings);
}

void add_search_options(CLI::App& sub, ConstraintOptions& options) {
  if (options.starts_from_blankets()) {
    add_choice(sub, "--by", options.blankets, blanket_methods,
               "How to find the Markov blankets; see learn blanket. Default: log");
    add_penalty_option(sub, options.penalty);
  }
  add_choice(sub, "--test", options.test, tests,
             options.starts_from_blankets()
                 ? "fisher-z (the default) or spearman"
                 : "fisher-z (the default) or spearman for numbers; g2 or chi2 for categories");
  sub.add_option("--alpha", options.alpha,
                 "Significance of each test; lower is sparser. Default: 0.01")
      ->option_text("A");
  sub.add_option("--fdr", options.fdr, "Keep only the edges that hold at this false discovery rate")
      ->option_text("Q");
  add_choice(sub, "--colliders", options.colliders, collider_rules,
             "How separating sets decide a collider. Default: majority");
  if (options.method == ConstraintMethod::fci) {
    add_choice(sub, "--pdsep", options.possible_dsep, scopes,
               "How much of Possible-D-SEP to search. Default: shrunk");
  }

  sub.add_flag("--skeleton", options.skeleton, "Find the edges, but not their directions");
  sub.add_option("--max-depth", options.max_depth,
                 "The largest conditioning set. Default: no limit")
      ->option_text("N");
  auto* budget = sub.add_option("--budget", options.budget,
                                "The tests that one variable may take. Default: 1e9")
                     ->option_text("TESTS");
  sub.add_flag("--exhaustive", options.exhaustive, "Lift the budget")->excludes(budget);
}

void add_constraint_method(CLI::App& learn, const std::string& name, ConstraintMethod method,
                           const std::string& help) {
  if (is_needless(learn, name)) return;
  const auto command = std::make_shared<ConstraintCommand>();
  command->search.method = method;
  if (!command->search.starts_from_blankets()) {
    command->input.text.advice_on_words = " (for categories, pass --test g2)";
    command->input.can_test_with_gaps = true;
  }
  CLI::App& sub = add_learn_method(learn, *command, name, help, " --alpha 0.01");
  add_search_options(sub, command->search);
  add_learn_options(sub, *command);
  add_oracle_options(sub, *command);
  sub.get_option("--oracle")->excludes("--test", "--fdr");
  sub.callback([command] { run_constraint_search(*command); });
}

}  // namespace

void add_constraint_methods(CLI::App& learn) {
  using enum ConstraintMethod;
  add_constraint_method(learn, "pc", pc, "PC-stable, where every common cause is measured");
  add_constraint_method(learn, "fci", fci, "FCI, which allows for hidden causes and selection");
  add_constraint_method(learn, "rfci", rfci,
                        "The same for whole genomes, with perhaps more edges and circles");
  add_constraint_method(learn, "penpc", penpc, "PC from the Markov blankets, for few samples");
  add_constraint_method(learn, "decompose", decompose,
                        "The same, on pieces that are learned apart");
}

}  // namespace causalfold::cli
