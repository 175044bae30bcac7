#include <fmt/format.h>

#include "core/base/require.hpp"
#include "core/io/neighbor_table.hpp"
#include "core/io/table_writer.hpp"
#include "core/manifold/geodesics.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/point_command.hpp"

namespace causalfold::cli {
namespace {

void run_neighbors(const PointCommand& command) {
  PointRun run(command, Takes::search);
  const NeighborResult result =
      neighbors(run.backend(), run.values(), run.neighbor_options(), run.monitor());
  run.begin_writing();
  write_neighbors(command.run.output, result.lists, run.dataset().rows,
                  command.run.resources.threads);
  run.finish(Json::object(), {{"neighbors", result.lists.values().size()}}, result.recall);
}

Node source_at(Node row, const InputRows& rows) {
  require_option(row >= 0 && row < rows.count(),
                 fmt::format("--sources are rows from 0 to {}", rows.count() - 1), row);
  if (const auto sample = rows.sample_at(row)) return static_cast<Node>(*sample);
  throw InvalidInput(fmt::format("--sources names row {}, which was left out", row));
}

void run_geodesics(const PointCommand& command, GeodesicOptions options) {
  PointRun run(command, Takes::given_neighbors);
  options.neighbors = run.neighbor_options();
  std::vector<std::string> names = run.dataset().sample_names;
  while (std::ssize(names) < run.data().rows()) names.push_back(std::to_string(names.size()));
  std::vector<std::string> sources = options.sources.empty() ? names : std::vector<std::string>();
  const std::vector<Node> given = options.sources;
  for (Node& source : options.sources) {
    source = source_at(source, run.dataset().rows);
    sources.push_back(names[source]);
  }
  GeodesicResult result;
  if (command.run.output.empty()) run.console().end_progress();
  write_table(command.run.output, {std::ssize(sources), names, sources},
              command.run.resources.threads, [&](const RowSink& sink) {
                result = geodesics(run.backend(), run.data(), options, sink, run.monitor());
              });
  run.begin_writing();
  run.finish({{"sources", given}, {"bridge", options.bridge}}, {{"sources", sources.size()}},
             result.recall);
}

}  // namespace

void add_neighbors(CLI::App& app) {
  const auto command = std::make_shared<PointCommand>(PointCommand{.name = "neighbors"});
  CLI::App& sub = *app.add_subcommand("neighbors", "Find each point's nearest neighbors");
  sub.footer("Example: causalfold neighbors points.npy -k 15 -o neighbors.csv");
  add_point_options(sub, *command, Takes::search);
  sub.callback([command] { run_neighbors(*command); });
}

void add_geodesics(CLI::App& app) {
  const auto command = std::make_shared<PointCommand>(PointCommand{.name = "geodesics"});
  const auto options = std::make_shared<GeodesicOptions>();
  CLI::App& sub =
      *app.add_subcommand("geodesics", "Find shortest-path distances on the neighbor graph");
  sub.footer("Example: causalfold geodesics points.csv --sources 0,100 -o distances.csv");
  sub.add_option("--sources", options->sources, "Rows, counted from 0. Default: all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("I,J");
  sub.add_flag("--bridge", options->bridge, "Join the pieces of the graph by their shortest links");
  add_point_options(sub, *command, Takes::given_neighbors);
  sub.callback([command, options] { run_geodesics(*command, *options); });
}

}  // namespace causalfold::cli
