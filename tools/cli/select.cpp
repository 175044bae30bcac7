#include <fmt/format.h>

#include "core/base/wording.hpp"
#include "core/io/table_writer.hpp"
#include "core/manifold/learning/design.hpp"
#include "tools/cli/learning_options.hpp"

namespace causalfold::cli {
namespace {

struct SelectCommand {
  PointCommand points{.name = "select"};
  DesignOptions design;
};

void run_select(const SelectCommand& command) {
  PointRun run(command.points, Takes::given_neighbors);
  std::vector<Node> labelled;
  if (!command.points.partial_labels.empty()) {
    const std::vector<double> values = labels_for(run, command.points.partial_labels, false).values;
    labelled = all_nodes(std::ssize(values));
    std::erase_if(labelled, [&](Node row) { return std::isnan(values[row]); });
  }
  DesignOptions options = command.design;
  options.model.neighbors = run.neighbor_options();
  const Design design =
      laplacian_design(run.backend(), run.data(), labelled, options, run.monitor());

  run.begin_writing();
  std::vector<double> rows;
  std::vector<std::string> names;
  for (const Node row : design.rows) {
    rows.push_back(static_cast<double>(run.dataset().rows.row_of(row)));
    if (!run.dataset().sample_names.empty()) names.push_back(run.dataset().sample_names[row]);
  }
  write_table(command.points.run.output, {options.count, {"row"}, names}, run.resources().threads,
              {rows.data(), options.count, 1, 1, 1});

  Json described{{"count", options.count},
                 {"labels", command.points.partial_labels},
                 {"candidates", options.candidates}};
  described.update(describe(options.model));
  run.finish(described,
             {{"labelled", labelled.size()},
              {"candidates", design.candidates},
              {"gamma", design.gamma},
              {"gains", design.gains}},
             design.recall);
  run.console().say(fmt::format(
      "chose {} of {}, beside {} already labelled", format_count(options.count),
      format_count(design.candidates, "candidate"), format_count(std::ssize(labelled))));
}

}  // namespace

void add_select(CLI::App& app) {
  const auto command = std::make_shared<SelectCommand>();
  DesignOptions& design = command->design;
  CLI::App& sub = *app.add_subcommand("select", "Choose which samples to label next");
  sub.footer("Example: causalfold select points.csv --count 20 -o to_label.csv");
  sub.add_option("--count", design.count, fmt::format("How many. Default: {}", design.count))
      ->option_text("N");
  add_partial_labels_option(sub, command->points.partial_labels);
  sub.add_option(
         "--candidates", design.candidates,
         fmt::format("Choose among the best connected points. Default: {}", design.candidates))
      ->option_text("SHARE");
  add_laprls_options(sub, design.model);
  add_point_options(sub, command->points, Takes::given_neighbors);
  sub.callback([command] { run_select(*command); });
}

}  // namespace causalfold::cli
