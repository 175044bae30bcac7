#include "core/manifold/shifted_rows.hpp"

#include "core/backend/host_math.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/manifold/space.hpp"

namespace causalfold {

ShiftedRows ShiftedRows::centered(MatrixView values, int threads) {
  ShiftedRows shifted(values, unit_of_points(values, threads), std::vector(values.cols(), 0.0));
  // Summed from the first row, the mean loses no digits to a large offset.
  std::vector<double> mean(values.cols());
  shifted.write_row(0, mean.data());
  shifted.center_ = mean;
  const Index parts = std::min<Index>(64, ceil_divide(values.rows(), rows_per_task(values.cols())));
  Matrix sums(parts, values.cols());
  parallel_for(threads, parts, 1, [&](Index part) {
    std::vector<double> sum(values.cols());
    const Index end = (part + 1) * values.rows() / parts;
    for (Index i = part * values.rows() / parts; i < end; ++i) {
      for (Index j = 0; j < std::ssize(sum); ++j) sum[j] += shifted(i, j);
    }
    std::ranges::copy(sum, sums.row(part).begin());
  });
  sum_rows(sums, all_nodes(parts), std::vector(parts, 1 / static_cast<double>(values.rows())),
           mean);
  std::ranges::transform(shifted.center_, mean, shifted.center_.begin(), std::plus{});
  return shifted;
}

void ShiftedRows::write_row(Index i, double* __restrict out) const {
  for (Index j = 0; j < cols(); ++j) out[j] = (*this)(i, j);
}

Matrix ShiftedRows::select(std::span<const Node> rows, Index first, Index width) const {
  Matrix selected(std::ssize(rows), width);
  for (Index i = 0; i < selected.rows(); ++i) {
    double* __restrict out = selected.row(i).data();
    for (Index j = 0; j < width; ++j) out[j] = (*this)(rows[i], first + j);
  }
  return selected;
}

Matrix ShiftedRows::times(MatrixView weights, int threads) const {
  const Index height = RightFactor::tile_rows * ceil_divide(512, cols());
  const Index chunk = 16 * height;
  const RightFactor right(weights);
  Matrix product(rows(), weights.cols());
  parallel_for(threads, ceil_divide(rows(), chunk), 1, [&](Index task) {
    Matrix tile(height, cols());
    for (Index first = task * chunk; first < std::min(rows(), (task + 1) * chunk);
         first += height) {
      const Index count = std::min(height, rows() - first);
      for (Index i = 0; i < count; ++i) write_row(first + i, tile.row(i).data());
      right.multiply(tile.view().middle_rows(0, count), product.row(first).data());
    }
  });
  return product;
}

Matrix gram_of_rows(Backend& backend, Index count, Index cols, Monitor& monitor,
                    const std::function<void(Index, std::span<double>)>& fill) {
  // A slab stays in the cache, unless that would make adding up the slabs the larger job.
  Matrix slab(std::min(count, std::max(4 * cols, (Index{1} << 19) / cols)), cols);
  Matrix sum;
  monitor.begin_phase("covariances", static_cast<double>(count));
  for (Index first = 0; first < count; first += slab.rows()) {
    monitor.throw_if_stopped();
    slab.shrink_to(std::min(slab.rows(), count - first), cols);
    parallel_for(backend.resources().threads, slab.rows(), rows_per_task(cols),
                 [&](Index i) { fill(first + i, slab.row(i)); });
    Matrix part = backend.gram(slab);
    if (first > 0)
      std::transform(sum.data(), sum.data() + cols * cols, part.data(), part.data(), std::plus{});
    sum = std::move(part);
    monitor.advance(static_cast<double>(slab.rows()));
  }
  return sum;
}

}  // namespace causalfold
