#include "core/manifold/embedding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/require.hpp"
#include "core/manifold/quality.hpp"

namespace causalfold {
namespace {

/// Symmetric data has several largest entries, which only rounding tells apart; the first counts.
double sign_of_column(const Matrix& coordinates, Index column) {
  double largest = 0;
  for (Index i = 0; i < coordinates.rows(); ++i)
    largest = std::max(largest, std::abs(coordinates(i, column)));
  Index first = 0;
  while (std::abs(coordinates(first, column)) < (1 - 1e-5) * largest) ++first;
  return coordinates(first, column) < 0 ? -1 : 1;
}

}  // namespace

void require_dims(Index dims, Index most, std::string_view limit) {
  require_option(dims >= 1, "--dims must be at least 1", dims);
  require_option(dims <= most, fmt::format("with {}, --dims can be at most {}", limit, most), dims);
}

Embedding embedding_of(const Spectrum& spectrum) {
  const Matrix& vectors = spectrum.pairs.vectors;
  Embedding embedding{Matrix(vectors.cols(), vectors.rows()), spectrum.pairs.values,
                      spectrum.solver, spectrum.residual};
  for (Index i = 0; i < vectors.cols(); ++i) {
    for (Index c = 0; c < vectors.rows(); ++c) embedding.coordinates(i, c) = vectors(c, i);
  }
  return embedding;
}

Matrix in_original_order(const Matrix& coordinates, std::span<const Node> order) {
  Matrix moved(coordinates.rows(), coordinates.cols());
  for (Index i = 0; i < moved.rows(); ++i)
    std::ranges::copy(coordinates.row(i), moved.row(order[i]).begin());
  return moved;
}

void scale_columns(Embedding& embedding, std::span<const double> factors) {
  const auto scale = [&](Matrix& matrix) {
    for (Index i = 0; i < matrix.rows(); ++i)
      std::ranges::transform(matrix.row(i), factors, matrix.row(i).begin(), std::multiplies{});
  };
  scale(embedding.coordinates);
  for (auto& [name, array] : embedding.placement.arrays) {
    if (name == "weights" || name == "offset") scale(array);
  }
}

void fix_signs(Embedding& embedding, double unit) {
  std::vector<double> factors(embedding.coordinates.cols(), unit);
  for (Index c = 0; c < std::ssize(factors) && !embedding.is_layout; ++c)
    factors[c] *= sign_of_column(embedding.coordinates, c);
  scale_columns(embedding, factors);
}

void finish_embedding(Backend& backend, DistinctPoints distinct, double unit, std::uint64_t seed,
                      Embedding& embedding, Monitor& monitor) {
  Space& space = distinct.space;
  if (!embedding.partial)
    embedding.trustworthiness = trustworthiness(
        backend, {ShiftedRows(space.rows().view()), space.metric(), all_nodes(space.size())},
        embedding.coordinates, {.seed = seed}, monitor);
  fix_signs(embedding, unit);
  Matrix of_points = std::move(embedding.coordinates);
  embedding.coordinates =
      select_rows(points_of(of_points), distinct.point_of_row, backend.resources());

  Placement& placement = embedding.placement;
  if (!space.has_coordinates()) placement = {};
  if (!placement.numbers.contains("k")) return;
  placement.numbers["metric"] = static_cast<double>(space.metric());
  placement.numbers["unit"] = space.unit();
  placement.arrays["coordinates"] = std::move(of_points);
  placement.arrays["points"] = std::move(space).take_rows();
}

void finish_for_rows(Backend& backend, Space space, double unit, std::uint64_t seed,
                     Embedding& embedding, Monitor& monitor) {
  DistinctPoints distinct = distinct_points(std::move(space), backend.resources());
  embedding.coordinates =
      select_rows(points_of(embedding.coordinates), distinct.first_rows, backend.resources());
  for (double& value : embedding.eigenvalues) value *= unit * unit;
  finish_embedding(backend, std::move(distinct), unit, seed, embedding, monitor);
}

}  // namespace causalfold
