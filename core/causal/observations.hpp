#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/backend/backend.hpp"
#include "core/base/covariates.hpp"
#include "core/base/input_rows.hpp"

namespace causalfold {

/// What a graph is learned from.
struct Observations {
  MatrixView values;                   ///< Samples in rows and variables in columns.
  std::span<const std::string> names;  ///< One for each column, all different.

  /// If set, `values` is the correlation or covariance matrix of this many samples.
  std::optional<Index> matrix_samples;

  bool allows_gaps = false;  ///< NaN is a missing value, and each test uses the rows that it can.
  const Covariates* covariates = nullptr;  ///< To be regressed out.
  const InputRows* input_rows = nullptr;   ///< Null if the samples are the input's rows.

  /// What a message calls a sample.
  [[nodiscard]] Index row_number(Index sample) const {
    return 1 + (input_rows != nullptr ? input_rows->row_of(sample) : sample);
  }
  [[nodiscard]] Index sample_count() const { return matrix_samples.value_or(values.rows()); }
  [[nodiscard]] Index covariate_count() const {
    return covariates != nullptr ? covariates->rank() : 0;
  }
  [[nodiscard]] CorrelationShape shape() const {
    return {values.cols(), values.rows(), matrix_samples.has_value()};
  }
};

}  // namespace causalfold
