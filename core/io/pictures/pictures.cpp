#include "core/io/pictures/pictures.hpp"

#include <fmt/format.h>

#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/io/files.hpp"
#include "core/io/pictures/formats.hpp"
#include "core/io/pictures/graph_drawing.hpp"
#include "core/io/pictures/scatter.hpp"
#include "core/io/pictures/scenes.hpp"

namespace causalfold {
namespace {

void write_picture(const PictureOptions& options, std::string_view bytes) {
  write_file(options.path, [&](const Sink& sink) { sink(bytes); });
}

void write_scene(const pictures::Scene& scene, const PictureOptions& options, Monitor& monitor) {
  switch (options.chosen_format()) {
    case PictureFormat::png:
      options.resources.require(
          bytes_of<pictures::Color>(std::lround(scene.size.x * scene.size.y)) *
              pictures::Scene::pixels_per_unit * pictures::Scene::pixels_per_unit,
          "painting the picture", "save it as .svg or .html");
      return write_picture(options, encode_png(paint(scene, options.resources.threads, monitor),
                                               options.resources.threads));
    case PictureFormat::svg:
      return write_picture(options, svg_of(scene));
    case PictureFormat::html:
      return write_picture(options, figure_page(scene));
  }
}

}  // namespace

PictureFormat PictureOptions::chosen_format() const {
  if (format) return *format;
  const std::string extension = format_extension(path);
  if (extension == ".png") return PictureFormat::png;
  if (extension == ".svg" || extension.empty()) return PictureFormat::svg;
  if (extension == ".html" || extension == ".htm") return PictureFormat::html;
  throw InvalidInput(
      fmt::format("cannot write {}: a picture is saved as .png, .svg or .html", path));
}

std::vector<Node> PictureOptions::centers_among(std::span<const std::string> names) const {
  require_option(steps >= 0, "--steps must be at least 0", steps);
  std::vector<Node> centers;
  for (const std::string& name : around) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) {
      centers.push_back(static_cast<Node>(found - names.begin()));
      continue;
    }
    std::vector<std::string> alike;
    std::ranges::copy_if(names, std::back_inserter(alike),
                         [part = lowercase(name)](const std::string& other) {
                           return lowercase(other).find(part) != std::string::npos;
                         });
    throw InvalidInput(fmt::format("--around names {}, which is not in the graph; {} {}", name,
                                   alike.empty() ? "it has" : "close to it are",
                                   format_list(alike.empty() ? names : alike)));
  }
  return centers;
}

void draw_graph(const NamedGraph& graph, const PictureOptions& options, Monitor& monitor) {
  const pictures::GraphDrawing drawing(graph, options, monitor);
  monitor.begin_phase("drawing");
  if (options.chosen_format() == PictureFormat::html)
    return write_picture(options, graph_page(key_scene(drawing), graph_json(drawing)));
  write_scene(graph_scene(drawing), options, monitor);
}

void draw_embedding(const PointCloud& cloud, const Coloring& coloring,
                    const PictureOptions& options, Monitor& monitor) {
  const Index rows = cloud.coordinates.rows();
  if (rows == 0) throw InvalidInput("there are no points to draw");
  if (!coloring.values.empty() && std::ssize(coloring.values) != rows) {
    throw InvalidInput(fmt::format("{} has {} for {}", coloring.name,
                                   format_count(std::ssize(coloring.values), "value"),
                                   format_count(rows, "point")));
  }
  constexpr Index density_bytes = 60'000'000;
  options.resources.require(
      bytes_of<double>(5 * rows) + (rows > pictures::most_dots ? density_bytes : 0),
      "drawing the points", "draw fewer");
  monitor.begin_phase("drawing");
  write_scene(pictures::embedding_scene(cloud, coloring, options.title), options, monitor);
}

void draw_diagram(MatrixView classes, const PictureOptions& options, Monitor& monitor) {
  for (Index i = 0; i < classes.rows(); ++i) {
    const double dimension = classes(i, 0);
    const double birth = classes(i, 1);
    const double death = classes(i, 2);
    const bool is_in_range = std::abs(birth) < 1e300 && (death < 1e300 || std::isinf(death));
    if (dimension >= 0 && dimension == std::round(dimension) && std::isfinite(dimension) &&
        is_in_range && death >= birth)
      continue;
    throw InvalidInput(
        fmt::format("row {} of the diagram is {}, {}, {}; it takes a whole dimension, a finite "
                    "birth, and a death no earlier",
                    i + 1, dimension, birth, death));
  }
  monitor.begin_phase("drawing");
  write_scene(pictures::diagram_scene(classes, options.title), options, monitor);
}

}  // namespace causalfold
