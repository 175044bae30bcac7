#include "tools/cli/effect.hpp"

#include <fmt/format.h>

#include <set>

#include "core/graph/named_graph.hpp"
#include "tools/cli/input_options.hpp"

namespace causalfold::cli {

CLI::App& add_effect_kind(CLI::App& effect, EffectCommand& command, const std::string& kind,
                          const std::string& help, std::string_view example) {
  command.kind = kind;
  return *effect.add_subcommand(kind, help)
              ->footer(fmt::format("Example: causalfold effect {} {}", kind, example));
}

CLI::Option* add_effect_role(CLI::App& kind, const std::string& option, std::string& name,
                             const std::string& help) {
  return kind.add_option(option, name, help)->required()->option_text("NAME");
}

void add_effect_level(CLI::App& kind, double& level) {
  kind.add_option("--level", level, fmt::format("Of the confidence intervals. Default: {}", level))
      ->option_text("P");
}

TextRow effect_row(std::string quantity, const Interval& interval, const TextRow& more) {
  TextRow row{std::move(quantity), interval.value, interval.lower, interval.upper};
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

EffectRun::EffectRun(const EffectCommand& command) : Run(command.run), command_(&command) {
  require_rows_format(command.run.output);
  open_device();
}

Observations EffectRun::read_data(const std::vector<std::string>& needed,
                                  std::span<const std::string> useful) {
  DatasetOptions input = command_->input;
  input.text.advice_on_words = " (code two groups as 0 and 1)";
  if (!needed.empty() && input.columns.empty() && !input.top_variable) {
    std::set<std::string> used(useful.begin(), useful.end());
    used.insert(needed.begin(), needed.end());
    input.is_used = [used](const std::string& name) { return used.contains(name); };
  }
  const Dataset& data = data_.emplace(read_dataset(command_->path, input, resources(), monitor()));
  // The method would list only the variables that were read, and so not the one that was meant.
  if (useful.empty()) {
    std::vector<std::string> all = data.names;
    all.insert(all.end(), data.left_out.begin(), data.left_out.end());
    for (const std::string& name : needed)
      std::ignore = find_name(all, name, "the command", "variables");
  }
  return observations_of(data, input);
}

void EffectRun::write(const TextRow& header, std::span<const TextRow> rows) const {
  begin_writing();
  write_rows(command_->run.output, header, rows);
  if (!data_) return;
  for (const std::string& remark : data_->remarks) console().say(remark);
}

void EffectRun::finish(const Json& options, const Json& result, bool is_partial) const {
  Json report{{"command", "effect " + command_->kind},
              {"options", options},
              {"input", {{"path", command_->path}}},
              {"partial", is_partial},
              {"result", result}};
  if (data_) {
    report["options"].update(describe(command_->input));
    report["input"].update(
        {{"samples", data_->values.view().rows()}, {"variables", data_->names.size()}});
  }
  write_report(report);
  if (is_partial) throw CLI::RuntimeError(partial_result);
}

void add_effect(CLI::App& app) {
  CLI::App& effect =
      *app.add_subcommand("effect", "Estimate a causal effect, or check a surrogate for one")
           ->require_subcommand(1)
           ->footer(
               "Example: causalfold effect total data.csv --graph dag.tsv --treatment T --outcome "
               "Y");
  add_graph_effects(effect);
  add_trial_effects(effect);
}

}  // namespace causalfold::cli
