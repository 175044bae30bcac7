#include "cpu/products.hpp"

#include <algorithm>
#include <array>

#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/products.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace causalfold::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A tile is three vectors high and as wide as one, which fills the registers.
constexpr hn::CappedTag<double, 8> d;
constexpr Index lanes = hn::MaxLanes(d);
constexpr Index panel_height = 3 * lanes;
constexpr Index most_depth = 256;
constexpr Index panels_per_task = 8;

/// Copies some rows, column by column, with zeros past the last.
void pack_panel(const Block<const double>& a, Index first_row, double* panel) {
  const Index rows = std::min(panel_height, a.rows - first_row);
  for (Index k = 0; k < a.cols; ++k, panel += panel_height) {
    const double* column = &a(first_row, k);
    if (rows == panel_height) {
      for (Index i = 0; i < panel_height; i += lanes)
        hn::Store(hn::LoadU(d, column + i), d, panel + i);
    } else {
      for (Index i = 0; i < panel_height; ++i) panel[i] = i < rows ? column[i] : 0;
    }
  }
}

HWY_INLINE void subtract_tile(const Block<double>& out, Index row, Index col, const double* packed,
                              Index depth) {
  const double* left = packed + row * depth;
  const double* right = packed + col / panel_height * panel_height * depth + col % panel_height;
  std::array<hn::Vec<decltype(d)>, 3 * lanes> sums;
  HWY_UNROLL(24)
  for (Index part = 0; part < 3 * lanes; ++part) sums[part] = hn::Zero(d);
  for (Index k = 0; k < depth; ++k, left += panel_height, right += panel_height) {
    HWY_UNROLL(24)
    for (Index part = 0; part < 3 * lanes; ++part) {
      sums[part] =
          hn::MulAdd(hn::Load(d, left + part % 3 * lanes), hn::Set(d, right[part / 3]), sums[part]);
    }
  }
  if (row + panel_height <= out.rows && col + lanes <= out.cols) {
    HWY_UNROLL(24)
    for (Index part = 0; part < 3 * lanes; ++part) {
      double* values = &out(row + part % 3 * lanes, col + part / 3);
      hn::StoreU(hn::LoadU(d, values) - sums[part], d, values);
    }
    return;
  }
  HWY_ALIGN std::array<double, panel_height * lanes> tile;
  HWY_UNROLL(24)
  for (Index part = 0; part < 3 * lanes; ++part) hn::Store(sums[part], d, &tile[part * lanes]);
  for (Index j = 0; j < std::min(lanes, out.cols - col); ++j) {
    for (Index i = 0; i < std::min(panel_height, out.rows - row); ++i)
      out(row + i, col + j) -= tile[j * panel_height + i];
  }
}

/// The panels of some rows stay in L2 while the columns pass.
void subtract_rows(const Block<double>& out, Index first_row, const double* packed, Index depth) {
  const Index end_row = std::min(out.rows, first_row + panels_per_task * panel_height);
  for (Index col = 0; col < std::min(out.cols, end_row); col += lanes) {
    for (Index row = std::max(first_row, col / panel_height * panel_height); row < end_row;
         row += panel_height) {
      subtract_tile(out, row, col, packed, depth);
    }
  }
}

void subtract_products(const Block<double>& out, const Block<const double>& a, int threads) {
  const Index panels = ceil_divide(a.rows, panel_height);
  const Index tasks = ceil_divide(panels, panels_per_task);
  const auto packed =
      hwy::AllocateAligned<double>(panels * panel_height * std::min(a.cols, most_depth));
  if (!packed) throw std::bad_alloc();
  for (Index first = 0; first < a.cols; first += most_depth) {
    const Block<const double> slice{&a(0, first), a.rows, std::min(most_depth, a.cols - first),
                                    a.stride};
    parallel_for(threads, panels, panels_per_task, [&](Index panel) {
      pack_panel(slice, panel * panel_height, packed.get() + panel * panel_height * slice.cols);
    });
    // The lowest rows are the longest, so they go first.
    parallel_for(threads, tasks, 1, [&](Index task) {
      subtract_rows(out, (tasks - 1 - task) * panels_per_task * panel_height, packed.get(),
                    slice.cols);
    });
  }
}

}  // namespace causalfold::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace causalfold::cpu {

HWY_EXPORT(subtract_products);

void subtract_row_products(const Block<double>& out, const Block<const double>& a, int threads) {
  if (a.rows > 0 && a.cols > 0) HWY_DYNAMIC_DISPATCH(subtract_products)(out, a, threads);
}

Matrix gram(const Matrix& matrix, int threads) {
  const Index size = matrix.cols();
  // Few columns make too few tasks, so their rows are split, in a way that no thread count changes.
  constexpr Index few_columns = 256;
  const Index parts = size > few_columns ? 1 : std::clamp<Index>(matrix.rows() / 512, 1, 16);
  Matrix products(parts * size, size);
  parallel_for(threads, parts, 1, [&](Index part) {
    const Index first = part * matrix.rows() / parts;
    const Index count = (part + 1) * matrix.rows() / parts - first;
    subtract_row_products({products.data() + part * size * size, size, size, size},
                          {matrix.data() + first * size, size, count, size}, threads);
  });
  constexpr Index band = 8;  // So that the mirror image is written in whole cache lines.
  parallel_for(threads, ceil_divide(size, band), 8, [&](Index task) {
    for (Index j = task * band; j < size; ++j) {
      for (Index i = task * band; i < std::min((task + 1) * band, j + 1); ++i) {
        double sum = 0;
        for (Index part = 0; part < parts; ++part) sum -= products(part * size + i, j);
        products(j, i) = products(i, j) = sum;
      }
    }
  });
  products.shrink_to(size, size);
  return products;
}

}  // namespace causalfold::cpu
#endif
