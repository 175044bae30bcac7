// For steps that are too small or too few to repay a device: the host's vectors, under every
// backend.
#pragma once

#include <span>

#include "core/base/matrix.hpp"
#include "core/kernels/distance.hpp"

namespace causalfold {

/// Sets `sum` to the weighted sum of some rows, which it adds in their order. It may be the first.
void sum_rows(const Matrix& matrix, std::span<const Node> rows, std::span<const double> weights,
              std::span<double> sum);

/// The right side of products, laid out for the processor.
class RightFactor {
 public:
  /// A product is quickest for a multiple of so many rows.
  static constexpr Index tile_rows = 6;

  RightFactor() = default;
  explicit RightFactor(MatrixView matrix);

  [[nodiscard]] Index cols() const { return cols_; }

  /// Writes the rows of `left` times this. Each is summed in the same order, whatever the others.
  void multiply(MatrixView left, double* out) const;

  /// The same, with the reduced distance to each column in place of the product. Its last bits
  /// differ from those of `reduced_distance`.
  void measure(MatrixView left, Norm norm, double* out) const;

 private:
  Index cols_ = 0;
  Matrix panels_;
};

[[nodiscard]] Matrix multiply(MatrixView left, MatrixView right, int threads);

[[nodiscard]] Index count_below(std::span<const double> values, double limit);

/// Replaces each x >= 0 by exp(-x).
void decay_each(std::span<double> values);
void tanh_each(std::span<double> values);

}  // namespace causalfold
