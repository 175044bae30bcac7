#include "core/manifold/projection.hpp"

#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/base/parallel.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/quality.hpp"
#include "core/manifold/repeats.hpp"

namespace causalfold {
namespace {

Matrix project_sparse(Backend& backend, const SparseColumns& points, const Matrix& weights) {
  const FloatRows rows = transposed(points.columns, points.rows);
  const std::unique_ptr<Operator> product = backend.load_rows(rows, weights.rows());
  Matrix placed(points.rows, weights.cols());
  Matrix in(weights.rows(), block_width);
  Matrix out(points.rows, block_width);
  for (Index first = 0; first < weights.cols(); first += block_width) {
    const Index width = std::min<Index>(block_width, weights.cols() - first);
    for (Index j = 0; j < in.rows(); ++j)
      std::copy_n(&weights.row(j)[first], width, in.row(j).data());
    product->apply(in, out);
    for (Index i = 0; i < out.rows(); ++i) std::copy_n(out.row(i).data(), width, &placed(i, first));
  }
  return placed;
}

}  // namespace

void finish_linear(Backend& backend, const ShiftedRows& centered, double unit, std::uint64_t seed,
                   Embedding& embedding, Monitor& monitor) {
  const Resources& resources = backend.resources();
  const Matrix& all = embedding.coordinates;
  // Only rows with equal coordinates can be equal, and those are quicker to compare.
  std::vector<Node> rows = find_repeats(all.view(), resources.threads).first_rows;
  if (std::ssize(rows) < all.rows())
    rows = find_repeats(centered.values(), resources.threads).first_rows;
  const bool has_repeats = std::ssize(rows) < all.rows();
  const Matrix distinct = has_repeats ? select_rows(points_of(all), rows, resources) : Matrix();
  embedding.trustworthiness =
      trustworthiness(backend, {centered, Metric::euclidean, rows}, has_repeats ? distinct : all,
                      {.seed = seed}, monitor);
  fix_signs(embedding, unit);
}

void project_on(Matrix axes, const ShiftedRows& centered, int threads, Embedding& embedding) {
  embedding.coordinates = centered.times(axes.view(), threads);
  embedding.placement = {"projection", {{"unit", centered.unit()}}};
  embedding.placement.arrays["weights"] = std::move(axes);
  embedding.placement.set_row("center", centered.center());
}

Matrix project(Backend& backend, const Placement& placement, const AnyPoints& points) {
  const Index variables = points.cols();
  const Matrix& weights = placement.array("weights", variables);
  const Matrix& center = placement.array("center", 1, variables);
  const double unit = placement.number("unit");
  if (points.dense) {
    return ShiftedRows(*points.dense, unit, {center.data(), center.data() + variables})
        .times(weights.view(), backend.resources().threads);
  }
  Matrix placed = project_sparse(backend, *points.sparse, weights);
  const Matrix offset = multiply(center.view(), weights.view(), 1);
  for (Index i = 0; i < placed.rows(); ++i) {
    for (Index c = 0; c < placed.cols(); ++c) placed(i, c) = placed(i, c) / unit - offset(0, c);
  }
  return placed;
}

Matrix whitening(const Matrix& symmetric, int threads) {
  constexpr double least_share = 1e-11;
  const Index size = symmetric.rows();
  Matrix factor(size, size);
  Matrix inverse(size, size);
  std::vector<double> shares(size);  // Of each diagonal entry, that the pivots leave.
  for (Index j = 0; j < size; ++j) shares[j] = symmetric(j, j) > 0 ? 1 : 0;
  std::vector<Node> done;
  for (Node rank = 0; rank < size && std::ranges::max(shares) > least_share; ++rank) {
    const Index pivot = std::ranges::max_element(shares) - shares.begin();
    const double scale = 1 / std::sqrt(shares[pivot] * symmetric(pivot, pivot));
    std::vector<double> weights;
    weights.reserve(done.size());
    for (const Node earlier : done) weights.push_back(-scale * factor(earlier, pivot));
    parallel_for(threads, 2, rank * size < 20'000 ? 2 : 1, [&](Index which) {
      Matrix& rows = which == 0 ? factor : inverse;
      sum_rows(rows, done, weights, rows.row(rank));
    });
    inverse(rank, pivot) = scale;
    for (Index j = 0; j < size; ++j) {
      factor(rank, j) += scale * symmetric(pivot, j);
      if (shares[j] > 0) shares[j] -= factor(rank, j) * factor(rank, j) / symmetric(j, j);
    }
    shares[pivot] = 0;
    done.push_back(rank);
  }
  return copy_of(inverse.view().middle_rows(0, std::ssize(done)).transposed());
}

Embedding extreme_axes(Backend& backend, const Matrix& a, const Matrix& b, Index count,
                       bool largest, Monitor& monitor) {
  const int threads = backend.resources().threads;
  monitor.begin_phase("whitening");
  const Matrix white = whitening(b, threads);
  require_dims(count, white.cols(), "data that spans " + format_count(white.cols(), "dimension"));
  const Matrix transposed = copy_of(white.view().transposed());
  // The smallest are the largest once they are taken from 2, which bounds a Laplacian's.
  const BlockMap map = [&](const Matrix& in, Matrix& out) {
    out = multiply(white.view(), in.view(), threads);
    out = multiply(a.view(), out.view(), threads);
    out = multiply(transposed.view(), out.view(), threads);
    for (Index i = 0; !largest && i < out.rows() * block_width; ++i)
      out.data()[i] = 2 * in.data()[i] - out.data()[i];
  };
  Embedding result = embedding_of(
      top_spectrum(backend, map, white.cols(), {.count = count, .is_graded = largest}, monitor));
  for (double& value : result.eigenvalues) value = largest ? value : 2 - value;
  result.coordinates = multiply(white.view(), result.coordinates.view(), threads);
  return result;
}

}  // namespace causalfold
