#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/monitor.hpp"
#include "core/base/resources.hpp"
#include "core/io/sample_list.hpp"

namespace causalfold {

struct PartialLabels {
  std::vector<double> values;        ///< For each sample: a number, a class's place, or NaN.
  std::vector<std::string> classes;  ///< Sorted.
};

/// Reads labels that most samples may lack, as numbers or as classes.
/// @throws InvalidInput naming the file and the line.
[[nodiscard]] PartialLabels read_partial_labels(const std::filesystem::path& path,
                                                const SampleList& samples, bool are_numeric,
                                                const Resources& resources, Monitor& monitor);

}  // namespace causalfold
