#pragma once

#include <filesystem>
#include <string>

#include "core/base/covariates.hpp"
#include "core/base/monitor.hpp"
#include "core/base/resources.hpp"
#include "core/io/sample_list.hpp"

namespace causalfold {

/// Reads a table with a row for each sample, and adds its columns to `names`, and a line on how it
/// took each to `remarks`.
/// @throws InvalidInput naming the file, and a sample that it lacks or the place of a bad cell.
[[nodiscard]] Covariates read_covariates(const std::filesystem::path& path,
                                         const SampleList& samples, const Resources& resources,
                                         std::vector<std::string>& names,
                                         std::vector<std::string>& remarks, Monitor& monitor);

}  // namespace causalfold
