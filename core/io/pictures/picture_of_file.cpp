#include "core/io/pictures/picture_of_file.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/standardize.hpp"
#include "core/base/wording.hpp"
#include "core/io/delimited.hpp"
#include "core/io/files.hpp"
#include "core/io/graph_files.hpp"
#include "core/io/memory_files.hpp"
#include "core/io/npy.hpp"
#include "core/io/number_cell.hpp"
#include "core/io/pictures/color_source.hpp"
#include "core/io/table_writer.hpp"

namespace causalfold {
namespace {

enum class Contents : std::uint8_t { graph, coordinates, diagram, graph_or_coordinates };

constexpr std::array<std::string_view, 3> diagram_columns{"dimension", "birth", "death"};

Contents contents_of(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  if (is_npy(start) || start.find('\0') != std::string_view::npos) return Contents::coordinates;
  const std::vector<Record> lines = split_lines(start);
  const std::vector<Cell> header =
      split_cells(lines.empty() ? "" : lines.front().text, first_separator(lines));
  const auto has = [&](std::string_view name) {
    return std::ranges::count(header, name, &Cell::text) > 0;
  };
  if (std::ranges::all_of(diagram_columns, has)) return Contents::diagram;
  if (has("from") && has("to")) return Contents::graph;
  // An adjacency matrix is a table of numbers too, but has only whole ones.
  const auto is_fraction = [](const Cell& cell) {
    return std::abs(std::fmod(parse_number(cell.text, false).value_or(0), 1)) > 0;
  };
  const bool has_fractions =
      lines.size() > 2 &&
      std::ranges::count_if(split_cells(lines[1].text, first_separator(lines)), is_fraction) > 1;
  return has_fractions ? Contents::coordinates : Contents::graph_or_coordinates;
}

Matrix read_diagram(std::string_view text) {
  const std::vector<Record> lines = split_lines(text);
  const char separator = first_separator(lines);
  const std::vector<Record> records = join_records(lines, separator);
  const std::vector<Cell> header = split_cells(records.front().text, separator);
  Matrix classes(std::ssize(records) - 1, std::ssize(diagram_columns));
  for (Index row = 0; row < classes.rows(); ++row) {
    const Record& record = records[row + 1];
    std::vector<Cell> cells = split_cells(record.text, separator);
    cells.resize(header.size());
    for (Index col = 0; col < classes.cols(); ++col) {
      const std::string_view name = diagram_columns.at(col);
      const Cell& cell = cells[std::ranges::find(header, name, &Cell::text) - header.begin()];
      classes(row, col) = parse_number(cell.text, separator == ';').value_or(NAN);
      if (is_gap(classes(row, col)))
        throw InvalidInput(fmt::format("line {} has '{}' as its {}, which is no number",
                                       record.line, cell.text, name));
    }
  }
  return classes;
}

std::vector<Index> choose_axes(const Dataset& table, const FilePictureOptions& options) {
  const MatrixView values = table.values.view();
  std::vector<Index> axes;
  axes.reserve(options.axes.size());
  for (const std::string& name : options.axes)
    axes.push_back(find_name(table.names, name, "--axes", "columns"));
  if (!axes.empty()) return axes;
  for (Index col = 0; col < values.cols(); ++col) {
    Index numbers = 0;
    for (Index row = 0; row < values.rows(); ++row)
      numbers += static_cast<Index>(values(row, col) < Table::first_word);
    if (2 * numbers > values.rows()) axes.push_back(col);
  }
  if (axes.size() > 2)
    std::erase_if(axes, [&](Index col) { return table.names[col] == options.color; });
  if (axes.empty()) throw InvalidInput("no column holds numbers");
  return axes;
}

void draw_table(const std::string& path, const DatasetOptions& input, const Dataset& table,
                const FilePictureOptions& options, Monitor& monitor) {
  const MatrixView values = table.values.view();
  std::vector<std::string> names;
  Matrix coordinates;
  name_file_in_errors(path, [&] {
    const std::vector<Index> axes = choose_axes(table, options);
    for (const Index axis : axes) names.push_back(table.names[axis]);
    coordinates = Matrix(values.rows(), std::min<Index>(2, std::ssize(axes)));
    for (Index row = 0; row < coordinates.rows(); ++row) {
      for (Index col = 0; col < coordinates.cols(); ++col) {
        coordinates(row, col) = values(row, axes[col]);
        if (!(coordinates(row, col) < Table::first_word))
          throw InvalidInput(
              fmt::format("row {} has no number in the column {}", row + 1, names[col]));
      }
    }
  });
  const Coloring coloring = find_coloring(
      options.color, options.scale, {path, input, table, values.rows()}, options.picture.resources);
  draw_embedding({coordinates.view(), names, table.sample_names}, coloring, options.picture,
                 monitor);
}

void refuse_unsuitable(const FilePictureOptions& options, Contents contents) {
  if (contents != Contents::graph && !options.picture.around.empty())
    throw InvalidInput("--around is for a graph, and this file holds none");
  if (contents != Contents::coordinates && !(options.color.empty() && options.axes.empty()))
    throw InvalidInput("--color and --axes are for coordinates, and this file holds none");
}

/// `graph_error` is what reading it as a graph gave, if that was tried.
void draw_coordinates(const std::string& path, const std::string& graph_error,
                      const FilePictureOptions& options, Monitor& monitor) {
  const DatasetOptions input{.text = {.takes_words = true}, .missing = MissingPolicy::keep};
  Dataset table;
  try {
    // Gaps matter only in the axes, which are checked later.
    Monitor reading([&](const std::string& warning) {
      if (warning.find("values are missing") == std::string::npos) monitor.warn(warning);
    });
    table = read_dataset(path, input, options.picture.resources, reading);
    if (!table.has_names) table.names = numbered_names("c", std::ssize(table.names));
    if (!graph_error.empty() && options.axes.empty()) std::ignore = choose_axes(table, options);
  } catch (const InvalidInput& error) {
    if (graph_error.empty()) throw;
    throw InvalidInput(
        fmt::format("found neither a graph ({}) nor coordinates ({})", graph_error, error.what()));
  }
  refuse_unsuitable(options, Contents::coordinates);
  draw_table(path, input, table, options, monitor);
}

void draw_rereadable(const std::string& path, const FilePictureOptions& options, Monitor& monitor) {
  Contents contents = Contents::coordinates;
  Matrix classes;
  const MemoryFiles* memory = MemoryFiles::holder_of(path);
  if (memory == nullptr || !memory->tables.contains(path)) {
    name_file_in_errors(path, [&] {
      const FileBytes file(path, options.picture.resources);
      contents = contents_of(file.view());
      if (contents == Contents::diagram) classes = read_diagram(file.view());
    });
  }
  if (contents == Contents::diagram) {
    refuse_unsuitable(options, contents);
    return draw_diagram(classes.view(), options.picture, monitor);
  }
  std::optional<NamedGraph> graph;
  std::string graph_error;
  try {
    if (contents != Contents::coordinates) graph = read_graph(path, options.picture.resources);
  } catch (const InvalidInput& error) {
    if (contents == Contents::graph) throw;
    graph_error = error.what();
  }
  if (!graph) return draw_coordinates(path, graph_error, options, monitor);
  refuse_unsuitable(options, Contents::graph);
  draw_graph(*graph, options.picture, monitor);
}

}  // namespace

void draw_file(const std::string& path, const FilePictureOptions& options, Monitor& monitor) {
  std::ignore = options.picture.chosen_format();
  if (!options.axes.empty() && options.axes.size() != 2)
    throw InvalidInput("--axes takes two columns, as in c1,c3");
  monitor.begin_phase("reading");
  std::error_code unknown;
  if (path != "-" && !std::filesystem::is_fifo(path, unknown))
    return draw_rereadable(path, options, monitor);
  // A pipe gives its bytes only once.
  std::string piped;
  name_file_in_errors(path, [&] { piped = FileBytes(path, options.picture.resources).view(); });
  MemoryFiles memory;
  const MemoryFiles::InUse in_use(memory);
  memory.inputs["<pipe>"] = piped;
  draw_rereadable("<pipe>", options, monitor);
}

}  // namespace causalfold
