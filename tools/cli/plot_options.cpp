#include "tools/cli/plot_options.hpp"

#include <fmt/format.h>

#include "core/io/memory_files.hpp"
#include "core/io/table_writer.hpp"
#include "core/manifold/pca.hpp"

namespace causalfold::cli {
namespace {

PictureOptions picture_for(const PlotOptions& plot, const std::string& title,
                           const RunOptions& run) {
  PictureOptions picture = plot.picture;
  picture.title = title;
  picture.resources = run.resources;
  picture.seed = run.seed;
  return picture;
}

}  // namespace

std::vector<CLI::Option*> add_around_options(CLI::App& command, PictureOptions& picture) {
  CLI::Option* around = command
                            .add_option("--around", picture.around,
                                        "Draw only the neighborhood of this node; may be repeated")
                            ->allow_extra_args(false)
                            ->option_text("NAME");
  return {around,
          command.add_option("--steps", picture.steps, "How many edges that reaches. Default: 1")
              ->option_text("N")
              ->needs(around)};
}

std::vector<CLI::Option*> add_color_options(CLI::App& command, PlotOptions& plot) {
  const std::map<std::string, ColorScale> scales{{"classes", ColorScale::classes},
                                                 {"numbers", ColorScale::numbers}};
  CLI::Option* color =
      command
          .add_option("--color", plot.color,
                      "Color the points by a file of labels or numbers, or by a variable")
          ->option_text("FILE|NAME");
  return {color, add_choice(command, "--color-as", plot.scale, scales,
                            "A legend or a color bar. Default: as the values suggest")
                     ->needs(color)};
}

void add_plot_options(CLI::App& command, PlotOptions& plot, PlotOf subject) {
  CLI::Option* file =
      add_output_option(command, "--plot", plot.picture.path, "A picture: .png, .svg or .html")
          ->each(
              [](const std::string& path) { std::ignore = PictureOptions{path}.chosen_format(); })
          ->group("Picture");
  std::vector<CLI::Option*> options;
  if (subject == PlotOf::graph) options = add_around_options(command, plot.picture);
  if (subject == PlotOf::points) options = add_color_options(command, plot);
  for (CLI::Option* option : options) option->needs(file)->group("Picture");
}

void check_around(const PlotOptions& plot, std::span<const std::string> names) {
  std::ignore = plot.picture.centers_among(names);
}

Coloring read_coloring(const PlotOptions& plot, const PointRun& run) {
  if (!plot.is_wanted()) return {};
  const PointCommand& command = run.command();
  const Index rows = command.path.empty() ? run.data().neighbors->rows() : run.points().rows();
  return find_coloring(plot.color, plot.scale, {command.path, command.input, run.dataset(), rows},
                       run.resources());
}

std::string plot_title(std::string_view command, const std::string& path) {
  const bool is_file = path != "-" && MemoryFiles::holder_of(path) == nullptr;
  const std::string name = is_file ? std::filesystem::path(path).filename().string() : "";
  return fmt::format("{}{}{}", command, command.empty() || name.empty() ? "" : " of ", name);
}

void plot_graph(const PlotOptions& plot, const std::string& title, const NamedGraph& graph,
                const RunOptions& run) {
  if (plot.is_wanted())
    draw_graph(graph, picture_for(plot, title, run), run.session->console->monitor());
}

void plot_points(const PlotOptions& plot, const PointRun& run, MatrixView coordinates,
                 const Coloring& coloring) {
  if (!plot.is_wanted()) return;
  const std::string title = plot_title(run.command().name, run.command().path);
  draw_embedding({coordinates, numbered_names("c", coordinates.cols()), run.dataset().sample_names},
                 coloring, picture_for(plot, title, run.command().run), run.monitor());
}

void plot_predictions(const PlotOptions& plot, const PointRun& run,
                      const std::function<Coloring()>& color) {
  if (!plot.is_wanted()) return;
  if (!run.data().values || run.neighbor_options().metric == Metric::precomputed)
    return run.monitor().warn("no picture was drawn, since the samples have no coordinates");
  if (run.values().cols() <= 2) return plot_points(plot, run, run.values(), color());
  const Embedding plane = pca(run.backend(), run.values(), {}, run.monitor());
  plot_points(plot, run, plane.coordinates.view(), color());
}

void plot_diagram(const PlotOptions& plot, const std::string& title,
                  const std::function<Matrix()>& classes, const RunOptions& run) {
  if (plot.is_wanted())
    draw_diagram(classes().view(), picture_for(plot, title, run), run.session->console->monitor());
}

}  // namespace causalfold::cli
