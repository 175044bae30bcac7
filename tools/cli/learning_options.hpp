// What cluster, label and select share.
#pragma once

#include "core/io/partial_labels.hpp"
#include "core/manifold/learning/kernel_model.hpp"
#include "tools/cli/point_command.hpp"

namespace causalfold::cli {

void add_heat_option(CLI::App& command, std::optional<double>& heat);

/// The group that holds the options of `add_laprls_options`, except --heat.
inline constexpr const char* laprls_group = "Regression";

void add_laprls_options(CLI::App& command, LapRlsOptions& options);
[[nodiscard]] Json describe(const LapRlsOptions& options);

CLI::Option* add_partial_labels_option(CLI::App& command, std::string& path);

[[nodiscard]] PartialLabels labels_for(const PointRun& run, const std::string& path, bool numeric);

}  // namespace causalfold::cli
