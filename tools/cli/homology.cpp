#include "core/manifold/homology/homology.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/wording.hpp"
#include "core/io/text_rows.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/plot_options.hpp"

namespace causalfold::cli {
namespace {

struct BarTally {
  Index bars = 0;
  Index endless = 0;
  std::optional<PersistenceBar> longest;  ///< Of those that end.
};

std::vector<BarTally> tally_bars(const HomologyResult& result) {
  const auto length = [](const PersistenceBar& bar) { return bar.death - bar.birth; };
  std::vector<BarTally> tallies(result.dimensions);
  for (const PersistenceBar& bar : result.bars) {
    BarTally& tally = tallies[bar.dimension];
    ++tally.bars;
    if (std::isinf(bar.death)) {
      ++tally.endless;
    } else if (!tally.longest || length(bar) > length(*tally.longest)) {
      tally.longest = bar;
    }
  }
  return tallies;
}

std::string describe_bars(Index dimension, const BarTally& tally) {
  std::string line = fmt::format("dimension {}: {}", dimension, format_count(tally.bars, "bar"));
  if (tally.endless > 0) line += fmt::format(", {} without end", format_count(tally.endless));
  if (tally.longest)
    line += fmt::format("; the longest that ends is from {:.4g} to {:.4g}", tally.longest->birth,
                        tally.longest->death);
  return line;
}

Matrix table_of(std::span<const PersistenceBar> bars) {
  Matrix table(std::ssize(bars), 3);
  for (Index i = 0; i < table.rows(); ++i)
    std::ranges::copy(
        std::array<double, 3>{static_cast<double>(bars[i].dimension), bars[i].birth, bars[i].death},
        table.row(i).begin());
  return table;
}

void run_homology(const PointCommand& command, const PlotOptions& plot, HomologyOptions options) {
  options.metric = command.neighbors.metric;
  options.validate();
  require_rows_format(command.run.output);
  PointRun run(command, Takes::metric);
  const HomologyResult result = homology(run.backend(), run.values(), options, run.monitor());
  run.begin_writing();
  write_rows(command.run.output, {"dimension", "birth", "death"}, std::ssize(result.bars),
             [&](Index i) -> TextRow {
               const PersistenceBar& bar = result.bars[i];
               return {Index{bar.dimension}, bar.birth, bar.death};
             });
  plot_diagram(
      plot, plot_title(command.name, command.path), [&] { return table_of(result.bars); },
      command.run);
  if (result.partial)
    run.monitor().warn(
        fmt::format("stopped early; the result is partial, and lacks all bars from dimension {} on",
                    result.dimensions));

  const std::vector<BarTally> tallies = tally_bars(result);
  Json counts = Json::array();
  for (const BarTally& tally : tallies) counts.push_back(tally.bars);
  run.finish({{"max_dimension", options.max_dimension},
              {"threshold", or_null(options.threshold)},
              {"landmarks", or_null(options.landmarks)},
              {"budget", options.budget}},
             {{"bars", counts},
              {"edges", result.edges},
              {"landmarks", or_null(result.landmarks)},
              {"cover_radius", result.cover_radius},
              {"error_bound", result.error_bound}},
             std::nullopt, result.partial);
  if (result.landmarks)
    run.console().say(fmt::format(
        "from {}, with one within {:.3g} of each point; a birth or death may be off by {:.3g}, and "
        "bars shorter than twice that may be false or missing",
        format_count(*result.landmarks, "landmark"), result.cover_radius, result.error_bound));
  for (Index dimension = 0; dimension < result.dimensions; ++dimension)
    run.console().say(describe_bars(dimension, tallies[dimension]));
  if (result.partial) throw CLI::RuntimeError(partial_result);
}

}  // namespace

void add_homology(CLI::App& app) {
  const auto command = std::make_shared<PointCommand>(PointCommand{.name = "homology"});
  const auto options = std::make_shared<HomologyOptions>();
  CLI::App& sub = *app.add_subcommand(
      "homology", "Find the components, loops and voids of the samples, at all scales");
  sub.footer("Example: causalfold homology cloud.csv --max-dimension 2 -o bars.csv");
  sub.add_option("--max-dimension", options->max_dimension,
                 "0 for components, 1 for loops too, 2 for voids too. Default: 1")
      ->option_text("N");
  sub.add_option("--threshold", options->threshold,
                 "The longest edge; what is alive there has the death inf. Default: none")
      ->option_text("DISTANCE");
  sub.add_option("--landmarks", options->landmarks,
                 "Use at most N points, spread evenly. Default: all, unless they are too many")
      ->option_text("N");
  sub.add_option("--budget", options->budget,
                 "Steps of reduction, past which the points are halved. Default: 10000000000")
      ->option_text("N")
      ->excludes("--landmarks");
  add_point_options(sub, *command, Takes::metric);
  const auto plot = std::make_shared<PlotOptions>();
  add_plot_options(sub, *plot, PlotOf::diagram);
  sub.callback([=] { run_homology(*command, *plot, *options); });
}

}  // namespace causalfold::cli
