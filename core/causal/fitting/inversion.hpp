#pragma once

#include <optional>

#include "core/base/matrix.hpp"

namespace causalfold {

/// Of a correlation matrix; nothing if a variable is a weighted sum of others.
[[nodiscard]] std::optional<double> log_determinant(Matrix correlations);

/// The same, and the matrix becomes its inverse.
[[nodiscard]] std::optional<double> invert_correlations(Matrix& correlations);

}  // namespace causalfold
