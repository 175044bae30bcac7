#include "core/manifold/principal_axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/backend/host_math.hpp"
#include "core/base/reductions.hpp"
#include "core/base/wording.hpp"

namespace causalfold {
namespace {

/// Up to this size the products of the shorter side are formed, in double precision.
constexpr Index largest_gram = 4000;

template <class Out>
Out checked_copy(const ShiftedRows& values, bool transposes, const Resources& resources) {
  constexpr Index tile = 32;
  resources.require(bytes_of<double>(values.rows() * values.cols()), "a copy of the points",
                    "keep fewer variables with --top-variable");
  const Index rows = transposes ? values.cols() : values.rows();
  const Index cols = transposes ? values.rows() : values.cols();
  Out out(rows, cols);
  parallel_for(resources.threads, ceil_divide(rows, tile), 1, [&](Index task) {
    for (Index first = 0; first < cols; first += tile) {
      for (Index i = task * tile; i < std::min(rows, (task + 1) * tile); ++i) {
        for (Index j = first; j < std::min(cols, first + tile); ++j)
          out.row(i)[j] = transposes ? values(j, i) : values(i, j);
      }
    }
  });
  return out;
}

/// With the vectors as its coordinates.
Embedding leading_vectors(Backend& backend, const BlockMap& map, Index size, Index dims,
                          double trace, Monitor& monitor) {
  Embedding result =
      embedding_of(top_spectrum(backend, map, size, {.count = dims, .is_graded = true}, monitor));
  for (const double value : result.eigenvalues)
    result.explained_variance.push_back(trace > 0 ? value / trace : 0);
  return result;
}

Embedding vectors_of_gram(Backend& backend, const Matrix& gram, Index dims, Monitor& monitor) {
  const BlockMap map = [&](const Matrix& in, Matrix& out) {
    out = multiply(gram.view(), in.view(), backend.resources().threads);
  };
  const double trace = sum_over(gram.rows(), [&](Index j) { return gram(j, j); });
  return leading_vectors(backend, map, gram.rows(), dims, trace, monitor);
}

Embedding axes_by_products(Backend& backend, const ShiftedRows& centered, Index dims,
                           Monitor& monitor) {
  const Resources& resources = backend.resources();
  const auto forward = backend.load_dense(checked_copy<FloatMatrix>(centered, false, resources));
  const auto backward = backend.load_dense(checked_copy<FloatMatrix>(centered, true, resources));
  Matrix scores(centered.rows(), block_width);
  const BlockMap map = [&](const Matrix& in, Matrix& out) {
    forward->apply(in, scores);
    backward->apply(scores, out);
  };
  const double trace = sum_over(centered.rows(), [&](Index i) {
    return sum_over(centered.cols(), [&](Index j) { return centered(i, j) * centered(i, j); });
  });
  return leading_vectors(backend, map, centered.cols(), dims, trace, monitor);
}

/// From the eigenvectors over the rows.
Embedding axes_of_wide(Backend& backend, const ShiftedRows& centered, Index dims,
                       Monitor& monitor) {
  const auto tall = checked_copy<Matrix>(centered, true, backend.resources());
  monitor.begin_phase("covariances");
  Embedding result = vectors_of_gram(backend, backend.gram(tall), dims, monitor);
  Matrix axes = multiply(tall.view(), result.coordinates.view(), backend.resources().threads);
  for (Index c = 0; c < dims; ++c) {
    const bool is_rounding = result.eigenvalues[c] <= 1e-14 * result.eigenvalues.front();
    for (Index j = 0; j < axes.rows(); ++j)
      axes(j, c) *= is_rounding ? 0 : 1 / std::sqrt(result.eigenvalues[c]);
  }
  result.coordinates = std::move(axes);
  return result;
}

Embedding axes_of_tall(Backend& backend, const ShiftedRows& centered, Index dims,
                       Monitor& monitor) {
  const Index cols = centered.cols();
  backend.resources().require(
      bytes_of<double>(cols * (2 * cols + std::min(4 * cols, centered.rows()))),
      fmt::format("the products of {}", format_count(cols, "variable")),
      "keep fewer variables with --top-variable");
  const Matrix gram =
      gram_of_rows(backend, centered.rows(), cols, monitor,
                   [&](Index i, std::span<double> row) { centered.write_row(i, row.data()); });
  return vectors_of_gram(backend, gram, dims, monitor);
}

}  // namespace

Embedding principal_axes(Backend& backend, const ShiftedRows& centered, Index dims,
                         Monitor& monitor) {
  const auto find = std::min(centered.rows(), centered.cols()) > largest_gram ? axes_by_products
                    : centered.rows() < centered.cols()                       ? axes_of_wide
                                                                              : axes_of_tall;
  Embedding result = find(backend, centered, dims, monitor);
  result.placement.arrays["weights"] = std::exchange(result.coordinates, {});
  return result;
}

Embedding principal_scores(Backend& backend, const ShiftedRows& centered, Index dims,
                           Monitor& monitor) {
  Embedding result = principal_axes(backend, centered, dims, monitor);
  result.coordinates =
      centered.times(result.placement.array("weights").view(), backend.resources().threads);
  return result;
}

void require_principal_dims(Index dims, Index points, Index variables) {
  require_dims(
      dims, std::min(points - 1, variables),
      fmt::format("{} of {}", format_count(points, "point"), format_count(variables, "variable")));
}

}  // namespace causalfold
