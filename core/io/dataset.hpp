#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/covariates.hpp"
#include "core/base/input_rows.hpp"
#include "core/base/monitor.hpp"
#include "core/base/resources.hpp"
#include "core/io/sample_list.hpp"
#include "core/io/table.hpp"
#include "core/manifold/placement.hpp"

namespace causalfold {

enum class MissingPolicy : std::uint8_t { refuse, drop_rows, testwise, keep };

/// What becomes of a sparse file. Regressing out covariates always makes it dense.
enum class SparseUse : std::uint8_t { make_dense, make_dense_if_small, keep };

/// The kind of square matrix that a method takes in place of samples.
enum class MatrixKind : std::uint8_t { correlations, distances };

struct DatasetOptions {
  TextOptions text;
  std::string encoding;  ///< Of text without a byte order mark, as iconv names it. Empty is UTF-8.
  std::string sheet;     ///< Of a workbook: a name, or a number from 1.
  std::string layer;     ///< Of an .h5ad file, in place of X.
  bool transpose = false;  ///< The file has its variables in rows.
  MatrixKind matrix_kind = MatrixKind::correlations;
  bool is_matrix = false;             ///< The file is such a matrix.
  std::vector<std::string> columns;   ///< Use only these variables. Empty means all.
  std::vector<std::string> drop;      ///< Leave these out.
  std::optional<Index> top_variable;  ///< Then keep this many, those of the largest variance.
  /// If set, the variables that it turns down are left out, with their words and gaps.
  std::function<bool(const std::string& name)> is_used;
  MissingPolicy missing = MissingPolicy::refuse;
  bool can_test_with_gaps = false;  ///< The method takes `testwise`.

  bool log_cpm = false;  ///< Replace each count by log2(1 + its share of a million).
  std::optional<double>
      min_expressed;                  ///< Samples above 0 that a variable needs; below 1, a share.
  std::string covariates;             ///< A file of them, to be regressed out.
  bool leaves_covariates_in = false;  ///< The method regresses them out itself.
  std::string labels;                 ///< A file of them.
  SparseUse sparse = SparseUse::make_dense;
  const Model* model = nullptr;  ///< If set, the variables are this one's, in its order.

  /// Asks for data as the model's was. It must outlive the options.
  void match(const Model& fitted);
};

/// Finite numbers, with samples in rows and named variables in columns; NaN too, if gaps are kept.
struct Dataset {
  StoredMatrix values;
  std::optional<SparseColumns> sparse;  ///< In place of the values.
  bool has_names = false;
  Index summed_columns = 0;           ///< For counts per million.
  std::vector<std::string> names;     ///< All different; V1, V2, ... where the file has none.
  std::vector<std::string> left_out;  ///< The file's other variables.

  /// If the file has none: empty, or the kept rows' numbers from 0.
  std::vector<std::string> sample_names;
  InputRows rows;
  std::vector<std::string> input_names;  ///< Of all rows, if some were left out.

  std::optional<Covariates> covariates;
  std::vector<std::string> covariate_names;
  std::vector<std::string> labels;
  std::vector<std::string> remarks;  ///< What was done to the values, for a summary.

  [[nodiscard]] AnyPoints points() const {
    return sparse ? AnyPoints{.sparse = &*sparse} : AnyPoints{values.view()};
  }

  [[nodiscard]] SampleList samples() const {
    return {rows.are_all_kept() ? sample_names : input_names, rows};
  }

  /// With no stages yet.
  [[nodiscard]] Model model(const std::string& method, const DatasetOptions& options) const;
};

/// Reads a table in any format of docs/files.md.
/// @throws InvalidInput naming the file, and the row and column of a bad cell.
[[nodiscard]] Dataset read_dataset(const std::filesystem::path& path, const DatasetOptions& options,
                                   const Resources& resources, Monitor& monitor);

}  // namespace causalfold
