#include "core/io/pictures/color_source.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/files.hpp"
#include "core/io/input_name.hpp"
#include "core/io/label_file.hpp"
#include "core/io/memory_files.hpp"

namespace causalfold {
namespace {

bool is_among(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// For what the first reading did not keep. Its warnings have been given already.
Dataset read_once_more(const PlottedData& data, DatasetOptions input, const Resources& resources) {
  if (data.path == "-" || std::filesystem::is_fifo(data.path)) {
    throw InvalidInput(
        "this --color needs the data a second time, which a pipe cannot give; save it as a file");
  }
  input.top_variable.reset();
  input.is_used = {};
  input.min_expressed.reset();
  Monitor unheard;
  return read_dataset(data.path, input, resources, unheard);
}

std::vector<double> column_of(const Dataset& dataset, const std::string& name) {
  const Index column = std::ranges::find(dataset.names, name) - dataset.names.begin();
  std::vector<double> values(dataset.points().rows());
  if (dataset.sparse) {
    for (const FloatEntry& entry : dataset.sparse->columns.row(column))
      values[entry.column] = entry.value;
  } else {
    copy_rows(dataset.values.view().transposed().middle_rows(column, 1), values.data());
  }
  return values;
}

/// A variable that was left out, or replaced by principal components, as the others were prepared.
std::vector<double> read_variable(const std::string& name, const PlottedData& data,
                                  const Resources& resources) {
  if (data.input.is_matrix)
    throw InvalidInput(fmt::format("--color names {}, a point that was left out", name));
  DatasetOptions input = data.input;
  input.columns = {name};
  input.missing = MissingPolicy::keep;
  input.model = nullptr;
  input.labels.clear();
  if (data.input.model != nullptr) input.drop = data.input.model->dropped;
  // What was dropped is no measurement, such as a batch or an age.
  if (is_among(input.drop, name)) {
    input.text.takes_words = MemoryFiles::holder_of(data.path) == nullptr;
    input.log_cpm = false;
    input.covariates.clear();
  }
  std::erase_if(input.drop, [&](const std::string& other) {
    return other == name || !is_among(data.dataset.left_out, other);
  });
  return data.dataset.rows.pick(column_of(read_once_more(data, input, resources), name));
}

std::vector<std::string> words_of_column(const std::string& name, const PlottedData& data,
                                         const Resources& resources) {
  if (MemoryFiles::holder_of(data.path) != nullptr || data.input.transpose)
    throw InvalidInput(fmt::format(
        "{} holds words, and is no column of a file; give --color the labels themselves", name));
  std::string column = data.path;
  if (!data.input.sheet.empty()) column += ":sheet=" + data.input.sheet;
  if (!data.input.encoding.empty()) column += ":encoding=" + data.input.encoding;
  return read_labels(column + ':' + name, data.dataset.samples(), resources);
}

std::string legend_title(const std::string& file) {
  if (MemoryFiles::holder_of(file) != nullptr || file == "-") return "label";
  const InputName name(file);
  return name.columns.empty() ? name.file.stem().string() : name.columns;
}

}  // namespace

Coloring find_coloring(const std::string& source, std::optional<ColorScale> scale,
                       const PlottedData& data, const Resources& resources) {
  const Dataset& dataset = data.dataset;
  if (source.empty()) {
    if (dataset.labels.empty()) return {};
    return coloring_by_labels(legend_title(data.input.labels), dataset.labels, ColorScale::classes);
  }
  const bool is_used = is_among(dataset.names, source);
  if (is_used || is_among(dataset.left_out, source)) {
    const bool is_at_hand = is_used && dataset.points().rows() == data.rows;
    std::vector<double> values =
        is_at_hand ? column_of(dataset, source) : read_variable(source, data, resources);
    if (!data.input.text.takes_words && !is_among(data.input.drop, source))
      return coloring_by_values(source, std::move(values), scale.value_or(ColorScale::numbers));
    if (std::ranges::none_of(values, Table::is_word))
      return coloring_by_values(source, std::move(values), scale);
    return coloring_by_labels(source, words_of_column(source, data, resources), scale);
  }
  std::error_code unknown;
  if (source == "-" || MemoryFiles::holder_of(source) != nullptr ||
      std::filesystem::exists(InputName(source).file, unknown))
    return coloring_by_labels(legend_title(source),
                              read_labels(source, dataset.samples(), resources), scale);
  if (format_extension(InputName(data.path).file) == ".h5ad")
    return coloring_by_labels(source, words_of_column(source, data, resources), scale);
  throw InvalidInput(fmt::format(
      "--color names {}, which is no file{}", source,
      dataset.names.empty() ? "" : " and none of the variables " + format_list(dataset.names)));
}

}  // namespace causalfold
