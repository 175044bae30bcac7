#pragma once

#include "core/io/label_entries.hpp"

namespace causalfold {

/// A label for each row of the input, empty where there is none. The file has one for each row in
/// order, or lists samples by their names or rows. FILE:COLUMN takes them from any table, or from
/// the `obs` of an .h5ad file.
/// @throws InvalidInput naming the file, and the line or the sample that it lacks.
[[nodiscard]] std::vector<std::string> read_row_labels(const std::filesystem::path& path,
                                                       const SampleList& samples,
                                                       const LabelOptions& options,
                                                       const Resources& resources);

/// Those of the samples in use, all of which the file must have.
[[nodiscard]] std::vector<std::string> read_labels(const std::filesystem::path& path,
                                                   const SampleList& samples,
                                                   const Resources& resources);

/// Equal labels get equal numbers, and a missing one NaN.
[[nodiscard]] std::vector<double> number_labels(std::span<const std::string> labels);

}  // namespace causalfold
