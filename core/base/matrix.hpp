#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "core/base/index.hpp"
#include "core/base/large_array.hpp"

namespace causalfold {

/// A read-only view of a matrix in any layout.
class MatrixView {
 public:
  /// The strides count elements: (cols, 1) is row-major and (1, rows) is column-major.
  MatrixView(const double* data, Index rows, Index cols, Index row_stride, Index col_stride)
      : data_(data), rows_(rows), cols_(cols), row_stride_(row_stride), col_stride_(col_stride) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  double operator()(Index row, Index col) const {
    return data_[row * row_stride_ + col * col_stride_];
  }
  [[nodiscard]] MatrixView middle_rows(Index first, Index count) const {
    return {data_ + first * row_stride_, count, cols_, row_stride_, col_stride_};
  }
  [[nodiscard]] bool is_by_columns() const { return row_stride_ == 1; }
  [[nodiscard]] bool is_contiguous() const { return row_stride_ == cols_ && col_stride_ == 1; }
  [[nodiscard]] const double* data() const { return data_; }
  [[nodiscard]] MatrixView transposed() const {
    return {data_, cols_, rows_, col_stride_, row_stride_};
  }

 private:
  const double* data_;
  Index rows_;
  Index cols_;
  Index row_stride_;
  Index col_stride_;
};

/// A row-major matrix, zero at first.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index cols) : values_(rows * cols), rows_(rows), cols_(cols) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] double* data() { return values_.data(); }
  [[nodiscard]] const double* data() const { return values_.data(); }
  double& operator()(Index row, Index col) { return values_[row * cols_ + col]; }
  double operator()(Index row, Index col) const { return values_[row * cols_ + col]; }
  [[nodiscard]] std::span<double> row(Index i) {
    return {data() + i * cols_, data() + (i + 1) * cols_};
  }
  [[nodiscard]] std::span<const double> row(Index i) const {
    return {data() + i * cols_, data() + (i + 1) * cols_};
  }
  [[nodiscard]] MatrixView view() const { return {data(), rows_, cols_, cols_, 1}; }

  /// Takes the first `rows * cols` values in memory as the whole matrix.
  void shrink_to(Index rows, Index cols) {
    rows_ = rows;
    cols_ = cols;
  }

 private:
  LargeArray<double> values_;
  Index rows_ = 0;
  Index cols_ = 0;
};

/// Writes the values row by row.
template <class T>
void copy_rows(MatrixView values, T* out) {
  constexpr Index tile = 256;  // So that a transposed view is read in whole cache lines too.
  for (Index first = 0; first < values.cols(); first += tile) {
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = first; j < std::min(values.cols(), first + tile); ++j)
        out[i * values.cols() + j] = static_cast<T>(values(i, j));
    }
  }
}

[[nodiscard]] inline Matrix copy_of(MatrixView values) {
  Matrix copy(values.rows(), values.cols());
  copy_rows(values, copy.data());
  return copy;
}

[[nodiscard]] bool is_finite_throughout(MatrixView values, int threads);

/// A row-major matrix in single precision, for one too large to hold in double.
struct FloatMatrix {
  LargeArray<float> values;
  Index rows = 0;
  Index cols = 0;

  FloatMatrix(Index row_count, Index col_count)
      : values(row_count * col_count), rows(row_count), cols(col_count) {}
  [[nodiscard]] float* row(Index i) { return values.data() + i * cols; }
  [[nodiscard]] const float* row(Index i) const { return values.data() + i * cols; }
};

/// A matrix that was stored by rows or by columns, or left with its owner, whichever saved a copy.
struct StoredMatrix {
  Matrix storage;
  bool by_columns = false;
  std::optional<MatrixView> borrowed;  ///< In place of the storage.

  [[nodiscard]] MatrixView view() const {
    const MatrixView stored = borrowed.value_or(storage.view());
    return by_columns ? stored.transposed() : stored;
  }
};

}  // namespace causalfold
