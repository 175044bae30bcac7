#include "core/manifold/ica.hpp"

#include <fmt/format.h>

#include "core/backend/host_math.hpp"
#include "core/backend/host_step.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/base/random.hpp"
#include "core/base/reductions.hpp"
#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

/// The nearest orthogonal matrix.
Matrix orthogonalized(const Matrix& matrix) {
  const Matrix square = multiply(matrix.view().transposed(), matrix.view(), 1);
  Eigenpairs pairs = symmetric_eigenpairs(square);
  for (Index i = 0; i < square.rows(); ++i) {
    const double scale =
        std::pow(std::max(pairs.values[i], 1e-30 + 1e-15 * pairs.values.back()), -0.25);
    for (double& value : pairs.vectors.row(i)) value *= scale;
  }
  return multiply(matrix.view(),
                  multiply(pairs.vectors.view().transposed(), pairs.vectors.view(), 1).view(), 1);
}

/// Some whitened points, laid out for both products of a step.
struct IcaChunk {
  static constexpr Index most_points = 256;

  RightFactor in_columns;
  RightFactor in_rows;
};

std::vector<IcaChunk> chunks_of(const Matrix& white, const Resources& resources) {
  resources.require(bytes_of<double>(2 * white.rows() * round_up(white.cols(), 8)), "ICA",
                    "lower --dims");
  std::vector<IcaChunk> chunks(ceil_divide(white.rows(), IcaChunk::most_points));
  parallel_for(resources.threads, std::ssize(chunks), 16, [&](Index i) {
    const Index first = i * IcaChunk::most_points;
    const MatrixView rows =
        white.view().middle_rows(first, std::min(IcaChunk::most_points, white.rows() - first));
    chunks[i] = {RightFactor(rows.transposed()), RightFactor(rows)};
  });
  return chunks;
}

/// The fixed-point step for each column w: the sum of x g(x'w) - g'(x'w) w, where g is tanh.
Matrix improved(std::span<const IcaChunk> white, const Matrix& turn, int threads) {
  const Index parts = std::min<Index>(64, ceil_divide(std::ssize(white), 2));
  const Index dims = turn.rows();
  Matrix sums(parts, dims * dims);
  parallel_for(threads, parts, 1, [&](Index part) {
    std::vector<double> bent(dims * IcaChunk::most_points);
    std::vector<double> products(dims * dims);
    for (Index chunk = part; chunk < std::ssize(white); chunk += parts) {
      const Index count = white[chunk].in_columns.cols();
      white[chunk].in_columns.multiply(turn.view().transposed(), bent.data());
      tanh_each(std::span(bent).first(dims * count));
      white[chunk].in_rows.multiply({bent.data(), dims, count, count, 1}, products.data());
      for (Index c = 0; c < dims; ++c) {
        const double slope =
            sum_over(count, [g = &bent[c * count]](Index i) { return 1 - g[i] * g[i]; });
        for (Index j = 0; j < dims; ++j)
          sums(part, j * dims + c) += products[c * dims + j] - slope * turn(j, c);
      }
    }
  });
  Matrix step(dims, dims);
  const auto points = static_cast<double>(std::ssize(white) * IcaChunk::most_points);
  sum_rows(sums, all_nodes(parts), std::vector(parts, 1 / points),
           {step.data(), step.data() + dims * dims});
  return orthogonalized(step);
}

Matrix find_turn(std::span<const IcaChunk> white, const IcaOptions& options, int threads,
                 Embedding& embedding, Monitor& monitor) {
  constexpr double tolerance = 1e-5;  // Of 1 - cos of the angle by which a column turns.
  Matrix turn(options.dims, options.dims);
  Random random(options.seed);
  std::generate_n(turn.data(), options.dims * options.dims,
                  [&] { return standard_normal(random); });
  turn = orthogonalized(turn);
  monitor.begin_phase("turning", options.iterations);
  for (int iteration = 1; iteration <= options.iterations; ++iteration) {
    monitor.throw_if_stopped();
    const Matrix before = std::exchange(turn, improved(white, turn, threads));
    const Matrix cosines = multiply(before.view().transposed(), turn.view(), 1);
    double least = 1;
    for (Index c = 0; c < options.dims; ++c) least = std::min(least, std::abs(cosines(c, c)));
    embedding.figures["iterations"] = iteration;
    if (least > 1 - tolerance) return turn;
    monitor.advance(1);
  }
  monitor.warn(
      "the components did not settle, as happens where two or more are nearly Gaussian; lower "
      "--dims, or raise --iterations");
  return turn;
}

}  // namespace

Embedding ica(Backend& backend, MatrixView data, const IcaOptions& options, Monitor& monitor) {
  require_option(options.iterations >= 1, "--iterations must be at least 1", options.iterations);
  require_principal_dims(options.dims, data.rows(), data.cols());
  const int threads = backend.resources().threads;
  monitor.begin_phase("preparing");
  const auto centered = ShiftedRows::centered(data, threads);
  Embedding embedding = principal_scores(backend, centered, options.dims, monitor);
  warn_of_host_step(backend, "ICA's iteration", monitor);
  const std::vector<double> values = std::exchange(embedding.eigenvalues, {});
  const Index rank =
      std::ranges::count_if(values, [&](double value) { return value > 1e-13 * values.front(); });
  require_dims(options.dims, rank, "data that spans " + format_count(rank, "dimension"));
  std::vector<double> scales(options.dims);
  for (Index c = 0; c < options.dims; ++c)
    scales[c] = std::sqrt(static_cast<double>(data.rows()) / values[c]);
  scale_columns(embedding, scales);

  const Matrix turn =
      find_turn(chunks_of(std::exchange(embedding.coordinates, {}), backend.resources()), options,
                threads, embedding, monitor);
  const std::vector<double> shares = std::exchange(embedding.explained_variance, {});
  std::vector<std::pair<double, Index>> ranking(options.dims);
  for (Index c = 0; c < options.dims; ++c) {
    for (Index j = 0; j < options.dims; ++j)
      ranking[c] = {ranking[c].first + shares[j] * turn(j, c) * turn(j, c), c};
  }
  std::ranges::sort(ranking, std::greater{});
  Matrix sorted(options.dims, options.dims);
  for (Index c = 0; c < options.dims; ++c) {
    embedding.explained_variance.push_back(ranking[c].first);
    for (Index j = 0; j < options.dims; ++j) sorted(j, c) = turn(j, ranking[c].second);
  }
  Matrix axes = multiply(embedding.placement.array("weights").view(), sorted.view(), threads);
  project_on(std::move(axes), centered, threads, embedding);
  finish_linear(backend, centered, 1, options.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
