#pragma once

#include "core/causal/observations.hpp"
#include "core/io/dataset.hpp"
#include "tools/cli/run.hpp"

namespace causalfold::cli {

void add_input_options(CLI::App& command, std::string& path, DatasetOptions& options);

/// A view of the data, which must outlive it.
[[nodiscard]] Observations observations_of(const Dataset& data, const DatasetOptions& options,
                                           std::optional<Index> matrix_samples = {});

/// For the report.
[[nodiscard]] Json describe(const DatasetOptions& options);

}  // namespace causalfold::cli
