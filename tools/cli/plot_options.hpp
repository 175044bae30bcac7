// --plot, for the commands whose result can be drawn. Without it, these functions do nothing.
#pragma once

#include "core/io/pictures/color_source.hpp"
#include "core/io/pictures/pictures.hpp"
#include "tools/cli/point_command.hpp"

namespace causalfold::cli {

struct PlotOptions {
  PictureOptions picture;
  std::string color;  ///< A file of labels, or a variable.
  std::optional<ColorScale> scale;

  [[nodiscard]] bool is_wanted() const { return !picture.path.empty(); }
};

enum class PlotOf : std::uint8_t { graph, points, diagram, predictions };

/// Adds --plot, whose extension is checked before the command runs, and what suits the subject.
void add_plot_options(CLI::App& command, PlotOptions& plot, PlotOf subject);

// Parts of that, for `plot` itself.
std::vector<CLI::Option*> add_around_options(CLI::App& command, PictureOptions& picture);
std::vector<CLI::Option*> add_color_options(CLI::App& command, PlotOptions& plot);

/// Call before the long work, with the names that the graph will have.
void check_around(const PlotOptions& plot, std::span<const std::string> names);

/// Call before the long work. Without --color, the labels of the data are the colors, if it has
/// any.
[[nodiscard]] Coloring read_coloring(const PlotOptions& plot, const PointRun& run);

/// "embed umap of cells.csv", or only the command where the data is no file.
[[nodiscard]] std::string plot_title(std::string_view command, const std::string& path);

// Call these once the result is written, so that a picture's failure loses nothing.
void plot_graph(const PlotOptions& plot, const std::string& title, const NamedGraph& graph,
                const RunOptions& run);
void plot_points(const PlotOptions& plot, const PointRun& run, MatrixView coordinates,
                 const Coloring& coloring);
/// On the first two principal components of the data, or on the data if it has no more.
void plot_predictions(const PlotOptions& plot, const PointRun& run,
                      const std::function<Coloring()>& color);
void plot_diagram(const PlotOptions& plot, const std::string& title,
                  const std::function<Matrix()>& classes, const RunOptions& run);

}  // namespace causalfold::cli
