#include "core/io/dataset.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/require.hpp"
#include "core/io/containers.hpp"
#include "core/io/files.hpp"
#include "core/io/hdf5/anndata.hpp"
#include "core/io/matrix_market.hpp"
#include "core/io/memory_files.hpp"
#include "core/io/npy.hpp"
#include "core/io/selection.hpp"
#include "core/io/table_checks.hpp"
#include "core/io/text_table.hpp"

namespace causalfold {
namespace {

void validate(const DatasetOptions& options) {
  const bool changes_values = options.log_cpm || !options.covariates.empty();
  if (options.is_matrix &&
      (changes_values || options.min_expressed || options.missing == MissingPolicy::testwise)) {
    throw InvalidInput(
        "--normalize, --min-expressed, --covariates and --missing testwise need samples, not a "
        "square matrix");
  }
  if (options.text.takes_words && (options.log_cpm || options.top_variable)) {
    throw InvalidInput("--normalize and --top-variable need numbers, not categories");
  }
  if (options.min_expressed)
    require_option(*options.min_expressed >= 0, "--min-expressed must be at least 0",
                   *options.min_expressed);
}

Table read_table(const std::filesystem::path& path, const DatasetOptions& options,
                 const Resources& resources, Monitor& monitor) {
  if (MemoryFiles* memory = MemoryFiles::holder_of(path); memory && memory->tables.contains(path))
    return memory->tables.at(path)();
  InputName name(path);
  if (!name.columns.empty()) {
    throw InvalidInput(
        "after the data's name may come :sheet=NAME, :layer=NAME or :encoding=NAME; --columns "
        "chooses its variables");
  }
  if (!options.encoding.empty()) name.encoding = options.encoding;
  if (!options.sheet.empty()) name.sheet = options.sheet;
  if (!options.layer.empty()) name.layer = options.layer;
  if (std::error_code ignored; std::filesystem::is_directory(name.file, ignored))
    return read_tenx(name.file, resources);
  Input contents = open_contents(name, resources);
  if (is_hdf5(contents.head()))
    return read_anndata(std::move(contents), name, options.transpose, resources);
  if (is_npy(contents.head())) return read_npy(std::move(contents), resources);
  if (is_matrix_market(contents.head())) {
    return read_matrix_market(FileBytes(std::move(contents), resources).view(), options.transpose,
                              resources);
  }
  TextOptions text = options.text;
  text.variables_in_rows = options.transpose;
  return read_text_table(std::move(contents), text, resources, monitor);
}

}  // namespace

void DatasetOptions::match(const Model& fitted) {
  model = &fitted;
  log_cpm = fitted.summed_columns > 0;
  const std::string& first_rule = fitted.stages.front().rule;
  sparse = first_rule == "projection" ? SparseUse::keep : SparseUse::make_dense;
  if (first_rule == "ppca" && missing == MissingPolicy::refuse) missing = MissingPolicy::keep;
}

Model Dataset::model(const std::string& method, const DatasetOptions& options) const {
  return {method, names, has_names ? 0 : std::ssize(names) + std::ssize(left_out), summed_columns,
          options.drop};
}

Dataset read_dataset(const std::filesystem::path& path, const DatasetOptions& options,
                     const Resources& resources, Monitor& monitor) {
  validate(options);
  monitor.begin_phase("reading");
  Dataset data;
  name_file_in_errors(path, [&] {
    Table table = read_table(path, options, resources, monitor);
    DatasetOptions oriented = options;
    oriented.transpose |= table.has_variables_in_rows;
    check_looks(table, oriented, monitor);
    data = select_from(std::move(table), oriented, resources, monitor);
  });
  return data;
}

}  // namespace causalfold
