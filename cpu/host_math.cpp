#include "core/backend/host_math.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/kernels/elementary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/host_math.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace causalfold::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> d;
constexpr Index lanes = hn::MaxLanes(d);
using Vector = hn::Vec<decltype(d)>;

void add_rows(const Matrix& matrix, std::span<const Node> rows, std::span<const double> weights,
              std::span<double> sum) {
  constexpr Index parts = 4;
  Index first = 0;
  for (; first + parts * lanes <= std::ssize(sum); first += parts * lanes) {
    std::array<Vector, parts> sums{};
    for (std::size_t j = 0; j < rows.size(); ++j) {
      const double* values = &matrix.row(rows[j])[first];
      for (Index i = 0; i < parts; ++i)
        sums[i] = hn::MulAdd(hn::Set(d, weights[j]), hn::LoadU(d, values + i * lanes), sums[i]);
    }
    for (Index i = 0; i < parts; ++i) hn::StoreU(sums[i], d, &sum[first + i * lanes]);
  }
  for (; first < std::ssize(sum); ++first) {
    double single = 0;
    for (std::size_t j = 0; j < rows.size(); ++j)
      single = fma(weights[j], matrix(rows[j], first), single);
    sum[first] = single;
  }
}

struct AddProduct {
  static HWY_INLINE Vector to(Vector sum, Vector a, Vector b) { return hn::MulAdd(a, b, sum); }
};

template <Norm Kind>
struct AddDistance {
  static HWY_INLINE Vector to(Vector sum, Vector a, Vector b) {
    return Kind == Norm::euclidean ? hn::MulAdd(a - b, a - b, sum) : sum + hn::Abs(a - b);
  }
};

/// Some rows against one panel, of whose columns `Width` are used.
template <class Add, Index Width>
HWY_INLINE void multiply_tiles(MatrixView left, const double* panel, Index cols, double* out,
                               Index stride) {
  constexpr Index parts = ceil_divide(Width, lanes);
  constexpr Index height = RightFactor::tile_rows;
  for (Index first = 0; first < left.rows(); first += height) {
    std::array<Index, height> rows{};
    for (Index i = 0; i < height; ++i) rows[i] = std::min(first + i, left.rows() - 1);
    std::array<Vector, height * parts> sums;
    HWY_UNROLL(12)
    for (Index part = 0; part < height * parts; ++part) sums[part] = hn::Zero(d);
    for (Index k = 0; k < left.cols(); ++k) {
      HWY_UNROLL(12)
      for (Index part = 0; part < height * parts; ++part) {
        sums[part] = Add::to(sums[part], hn::Set(d, left(rows[part / parts], k)),
                             hn::Load(d, panel + k * 8 + part % parts * lanes));
      }
    }
    HWY_UNROLL(12)
    for (Index part = 0; part < height * parts; ++part) {
      const Index col = part % parts * lanes;
      double* values = out + rows[part / parts] * stride + col;
      if (col + lanes <= cols) {
        hn::StoreU(sums[part], d, values);
      } else if (col < cols) {
        std::array<double, lanes> last;
        hn::StoreU(sums[part], d, last.data());
        for (Index j = 0; j < lanes; ++j) {
          if (col + j < cols) values[j] = last[j];
        }
      }
    }
  }
}

template <class Add>
HWY_INLINE void combine_panels(MatrixView left, const Matrix& panels, Index cols, double* out) {
  constexpr Index cached_rows = 24;
  for (Index row = 0; row < left.rows(); row += cached_rows) {
    const MatrixView rows = left.middle_rows(row, std::min(cached_rows, left.rows() - row));
    for (Index first = 0; first < cols; first += 8) {
      const Index width = std::min<Index>(8, cols - first);
      const double* panel = panels.row(first / 8).data();
      width > 4 ? multiply_tiles<Add, 8>(rows, panel, width, out + row * cols + first, cols)
                : multiply_tiles<Add, 4>(rows, panel, width, out + row * cols + first, cols);
    }
  }
}

void multiply_panels(MatrixView left, const Matrix& panels, Index cols, double* out) {
  combine_panels<AddProduct>(left, panels, cols, out);
}

void measure_panels(MatrixView left, const Matrix& panels, Index cols, Norm norm, double* out) {
  norm == Norm::euclidean ? combine_panels<AddDistance<Norm::euclidean>>(left, panels, cols, out)
                          : combine_panels<AddDistance<Norm::manhattan>>(left, panels, cols, out);
}

Index count_values_below(std::span<const double> values, double limit) {
  Index count = 0;
  for (const double value : values) count += static_cast<Index>(value < limit);
  return count;
}

void decay_values(std::span<double> values) {
  for (double& value : values) value = portable_decay(value);
}

void tanh_values(std::span<double> values) {
  for (double& value : values) {
    const double decay = portable_decay(2 * std::abs(value));
    value = std::copysign((1 - decay) / (1 + decay), value);
  }
}

}  // namespace causalfold::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace causalfold {
namespace cpu {

HWY_EXPORT(add_rows);
HWY_EXPORT(multiply_panels);
HWY_EXPORT(measure_panels);
HWY_EXPORT(count_values_below);
HWY_EXPORT(decay_values);
HWY_EXPORT(tanh_values);

}  // namespace cpu

using namespace cpu;

void sum_rows(const Matrix& matrix, std::span<const Node> rows, std::span<const double> weights,
              std::span<double> sum) {
  HWY_DYNAMIC_DISPATCH(add_rows)(matrix, rows, weights, sum);
}

// A panel has eight columns, whatever the vectors.
RightFactor::RightFactor(MatrixView matrix)
    : cols_(matrix.cols()), panels_(ceil_divide(cols_, 8), 8 * matrix.rows()) {
  for (Index first = 0; first < cols_; first += 8) {
    double* panel = panels_.row(first / 8).data();
    const Index width = std::min<Index>(8, cols_ - first);
    for (Index k = 0; k < matrix.rows(); ++k) {
      for (Index j = 0; j < width; ++j) panel[8 * k + j] = matrix(k, first + j);
    }
  }
}

void RightFactor::multiply(MatrixView left, double* out) const {
  HWY_DYNAMIC_DISPATCH(multiply_panels)(left, panels_, cols_, out);
}

void RightFactor::measure(MatrixView left, Norm norm, double* out) const {
  HWY_DYNAMIC_DISPATCH(measure_panels)(left, panels_, cols_, norm, out);
}

Index count_below(std::span<const double> values, double limit) {
  return HWY_DYNAMIC_DISPATCH(count_values_below)(values, limit);
}

Matrix multiply(MatrixView left, MatrixView right, int threads) {
  const RightFactor factor(right);
  Matrix product(left.rows(), right.cols());
  const Index chunk = round_up(ceil_divide(Index{1} << 18, right.rows() * right.cols() + 1), 24);
  parallel_for(threads, ceil_divide(left.rows(), chunk), 1, [&](Index task) {
    const Index first = task * chunk;
    factor.multiply(left.middle_rows(first, std::min(chunk, left.rows() - first)),
                    product.row(first).data());
  });
  return product;
}

void decay_each(std::span<double> values) { HWY_DYNAMIC_DISPATCH(decay_values)(values); }

void tanh_each(std::span<double> values) { HWY_DYNAMIC_DISPATCH(tanh_values)(values); }

}  // namespace causalfold
#endif
