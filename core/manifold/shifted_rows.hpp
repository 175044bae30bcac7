// Centered data without a copy of it, which would take as long as the rest of a linear method.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/backend/backend.hpp"

namespace causalfold {

/// Values in some unit, from some center. They must outlive it.
class ShiftedRows {
 public:
  /// As they are.
  explicit ShiftedRows(MatrixView values)
      : ShiftedRows(values, 1, std::vector(values.cols(), 0.0)) {}

  /// `center` is in the unit.
  ShiftedRows(MatrixView values, double unit, std::vector<double> center)
      : values_(values), factor_(1 / unit), center_(std::move(center)) {}

  /// From their mean, in the unit of their `Space`. @throws InvalidInput as that does.
  [[nodiscard]] static ShiftedRows centered(MatrixView values, int threads);

  [[nodiscard]] MatrixView values() const { return values_; }
  [[nodiscard]] Index rows() const { return values_.rows(); }
  [[nodiscard]] Index cols() const { return values_.cols(); }
  [[nodiscard]] double unit() const { return 1 / factor_; }
  [[nodiscard]] const std::vector<double>& center() const { return center_; }
  double operator()(Index i, Index j) const { return values_(i, j) * factor_ - center_[j]; }

  void write_row(Index i, double* out) const;
  /// Some rows, in `width` columns from `first` on.
  [[nodiscard]] Matrix select(std::span<const Node> rows, Index first, Index width) const;

  /// Equal rows get equal products.
  [[nodiscard]] Matrix times(MatrixView weights, int threads) const;

 private:
  MatrixView values_;
  double factor_;
  std::vector<double> center_;
};

/// The Gram matrix of `count` rows that `fill(i, row)` makes, a slab at a time.
[[nodiscard]] Matrix gram_of_rows(Backend& backend, Index count, Index cols, Monitor& monitor,
                                  const std::function<void(Index, std::span<double>)>& fill);

}  // namespace causalfold
