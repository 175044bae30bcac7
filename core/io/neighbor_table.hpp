// Neighbors as a table of source, target and distance, by the input's rows, from 0.
#pragma once

#include <filesystem>

#include "core/base/input_rows.hpp"
#include "core/base/monitor.hpp"
#include "core/base/ragged.hpp"
#include "core/base/resources.hpp"

namespace causalfold {

void write_neighbors(const std::filesystem::path& path, const SparseRows& lists,
                     const InputRows& rows, int threads);

/// The lines may come in any order. If `rows` is null, the largest index sets the number of points.
/// @throws InvalidInput naming the file and the row.
[[nodiscard]] SparseRows read_neighbors(const std::filesystem::path& path, const InputRows* rows,
                                        const Resources& resources, Monitor& monitor);

}  // namespace causalfold
