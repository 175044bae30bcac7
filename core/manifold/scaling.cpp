#include "core/manifold/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/base/random.hpp"
#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/quality.hpp"

namespace causalfold {
namespace {

/// Relative to the largest eigenvalue, what rounding the distances to single precision can add.
constexpr double rounding = 1e-7;

Index choose_source_count(Index points, const ScalingOptions& options, const Resources& resources) {
  const bool fits =
      points <= ScalingOptions::most_exact_points &&
      resources.has_room(bytes_of<float>(points * points) + lanczos_bytes(points, options.dims));
  const Index usual = fits ? points : std::max(options.usual_landmarks, 10 * options.dims);
  const Index count = std::min(points, options.landmarks.value_or(usual));
  resources.require(bytes_of<float>(count * (count < points ? points + count : points)),
                    fmt::format("holding the distances from {}", format_count(count, "point")),
                    "lower --landmarks");
  return count;
}

/// The unit eigenvectors. Those that have no positive eigenvalue are zero, and so is their value.
Embedding scale(Backend& backend, FloatMatrix squares, Index dims, Index needed, Monitor& monitor) {
  Matrix centered(squares.rows, block_width);
  const std::unique_ptr<Operator> product = backend.load_dense(std::move(squares));
  const BlockMap map = [&](const Matrix& in, Matrix& out) {
    center_columns(in, 1, centered);
    product->apply(centered, out);
    center_columns(out, -0.5, out);
  };
  Spectrum spectrum = top_spectrum(backend, map, centered.rows(),
                                   {.count = dims, .floor = rounding / 100}, monitor);
  std::vector<double>& values = spectrum.pairs.values;
  const Index kept = std::ranges::count_if(
      values, [&](double value) { return value > rounding * values.front(); });
  if (kept < needed)
    monitor.warn(fmt::format("the distances span only {}; the other coordinates are 0",
                             format_count(kept, "dimension")));
  std::fill(values.begin() + kept, values.end(), 0);
  return embedding_of(spectrum);
}

Matrix times_eigenvalues(const Embedding& unit_vectors, double factor, double power) {
  Matrix scaled = copy_of(unit_vectors.coordinates.view());
  for (Index c = 0; c < scaled.cols(); ++c) {
    const double value = unit_vectors.eigenvalues[c];
    const double scale = value > 0 ? factor * std::pow(value, power) : 0;
    for (Index i = 0; i < scaled.rows(); ++i) scaled(i, c) *= scale;
  }
  return scaled;
}

/// The transposed squares times the weights.
Matrix place_all(const FloatMatrix& squares, const Matrix& weights, int threads) {
  constexpr Index chunk = 96;
  const RightFactor right(weights.view());
  Matrix placed(squares.cols, weights.cols());
  std::vector<std::vector<double>> blocks(threads, std::vector<double>(squares.rows * chunk));
  parallel_tasks(threads, ceil_divide(squares.cols, chunk), [&](Index task, int worker) {
    const Index count = std::min(chunk, squares.cols - task * chunk);
    for (Index i = 0; i < squares.rows; ++i)
      std::copy_n(squares.row(i) + task * chunk, count, &blocks[worker][i * chunk]);
    right.multiply({blocks[worker].data(), count, squares.rows, 1, chunk},
                   placed.row(task * chunk).data());
  });
  return placed;
}

Embedding scale_by_landmarks(Backend& backend, const FloatMatrix& squares,
                             std::span<const Node> landmarks, const ScalingOptions& options,
                             Monitor& monitor) {
  const int threads = backend.resources().threads;
  FloatMatrix among(squares.rows, squares.rows);
  for (Index i = 0; i < squares.rows; ++i) {
    for (Index j = 0; j < squares.rows; ++j) among.row(i)[j] = squares.row(i)[landmarks[j]];
  }
  const Index dims = std::min(options.dims + options.spare_dims, squares.rows - 1);
  Embedding result = scale(backend, std::move(among), dims, options.dims, monitor);
  const Matrix weights = times_eigenvalues(result, -0.5, -0.5);
  monitor.begin_phase("placing");
  Matrix placed = place_all(squares, weights, threads);
  center_columns(placed, 1, placed);
  Embedding turned = principal_scores(backend, ShiftedRows(placed.view()), options.dims, monitor);
  result.placement.arrays["weights"] =
      multiply(weights.view(), turned.placement.array("weights").view(), threads);
  result.coordinates = std::move(turned.coordinates);
  result.eigenvalues = std::move(turned.eigenvalues);
  result.landmarks = squares.rows;
  return result;
}

DistanceSample sample_distances(const FloatMatrix& squares, std::span<const Node> sources,
                                Random& random) {
  constexpr Index sample_size = 200;
  DistanceSample sample{random_sample(squares.rows, sample_size, random),
                        random_sample(squares.cols, sample_size, random)};
  sample.distances = Matrix(std::ssize(sample.rows), std::ssize(sample.cols));
  for (Index i = 0; i < sample.distances.rows(); ++i) {
    for (Index j = 0; j < sample.distances.cols(); ++j)
      sample.distances(i, j) = std::sqrt(squares.row(sample.rows[i])[sample.cols[j]]);
    sample.rows[i] = sources[sample.rows[i]];
  }
  return sample;
}

}  // namespace

void center_columns(const Matrix& in, double factor, Matrix& out) {
  std::vector<double> sums(in.cols());
  for (Index i = 0; i < in.rows(); ++i)
    std::ranges::transform(sums, in.row(i), sums.begin(), std::plus{});
  for (Index i = 0; i < in.rows(); ++i) {
    for (Index c = 0; c < in.cols(); ++c)
      out(i, c) = factor * (in(i, c) - sums[c] / static_cast<double>(in.rows()));
  }
}

void ScalingOptions::validate(Index points) const {
  require_dims(dims, points - 1, format_count(points, "distinct point"));
  if (landmarks) require_option(*landmarks > dims, "--landmarks must be above --dims", *landmarks);
}

Embedding classical_scaling(Backend& backend, Index points, const DistanceRows& distances,
                            const ScalingOptions& options, std::uint64_t seed, Monitor& monitor) {
  Random random(seed);
  const std::vector<Node> sources =
      random_sample(points, choose_source_count(points, options, backend.resources()), random);
  FloatMatrix squares(std::ssize(sources), points);
  monitor.begin_phase("distances", static_cast<double>(sources.size()));
  Matrix negated_means(1, squares.rows);
  distances(sources, [&](Index i, std::span<const double> row) {
    std::ranges::transform(row, squares.row(i), [is_square = options.takes_squares](double value) {
      return static_cast<float>(is_square ? value : value * value);
    });
    const double sum = options.takes_squares
                           ? std::reduce(row.begin(), row.end())
                           : std::transform_reduce(row.begin(), row.end(), row.begin(), 0.0);
    negated_means(0, i) = -sum / static_cast<double>(points);
  });
  const DistanceSample sample = sample_distances(squares, sources, random);

  Embedding result;
  if (squares.rows < points) {
    result = scale_by_landmarks(backend, squares, sources, options, monitor);
  } else {
    result = scale(backend, std::move(squares), options.dims, options.dims, monitor);
    result.placement.arrays["weights"] = times_eigenvalues(result, -0.5, -0.5);
    result.coordinates = times_eigenvalues(result, 1, 0.5);
  }
  result.placement.set_row("sources", sources);
  result.placement.arrays["offset"] =
      multiply(negated_means.view(), result.placement.array("weights").view(), 1);
  result.residual_variance = residual_variance(sample, result.coordinates);
  return result;
}

}  // namespace causalfold
