#include "core/manifold/sparse_pca.hpp"

#include <numeric>

#include "core/base/require.hpp"
#include "core/base/standardize.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/projection.hpp"
#include "core/manifold/scaling.hpp"

namespace causalfold {

Embedding pca(Backend& backend, const SparseColumns& data, const PcaOptions& options,
              Monitor& monitor) {
  const FloatRows& columns = data.columns;
  const Index variables = columns.rows();
  require_principal_dims(options.dims, data.rows, variables);
  backend.resources().require(bytes_of<FloatEntry>(std::ssize(columns.values())) +
                                  bytes_of<double>(data.rows * (options.dims + block_width)),
                              "a second copy of the entries",
                              "keep fewer variables with --top-variable");
  monitor.begin_phase("preparing");
  const auto count = static_cast<double>(data.rows);
  std::vector<double> means(variables);
  double total = 0;
  for (Index j = 0; j < variables; ++j) {
    const Spread spread = spread_of(columns.row(j), data.rows);
    means[j] = spread.mean;
    total += spread.squares;
  }

  Embedding embedding;
  {
    const FloatRows rows = transposed(columns, data.rows);
    const auto forward = backend.load_rows(rows, variables);
    const auto backward = backend.load_rows(columns, data.rows);
    Matrix scores(data.rows, block_width);
    // Centering the scores centers the data on both sides.
    const BlockMap map = [&](const Matrix& in, Matrix& out) {
      forward->apply(in, scores);
      center_columns(scores, 1, scores);
      backward->apply(scores, out);
    };
    embedding = embedding_of(
        top_spectrum(backend, map, variables, {.count = options.dims, .floor = 1e-12}, monitor));
  }
  Placement& placement = embedding.placement = {"projection", {{"unit", 1}}};
  placement.set_row("center", means);
  placement.arrays["weights"] = std::move(embedding.coordinates);
  embedding.coordinates = project(backend, placement, {.sparse = &data});
  for (double& value : embedding.eigenvalues) {
    embedding.explained_variance.push_back(total > 0 ? value / total : 0);
    value /= count - 1;
  }
  fix_signs(embedding, 1);
  return embedding;
}

Embedding reduce(Backend& backend, const AnyPoints& points, Index most, Monitor& monitor) {
  require_option(most >= 1, "--pca must be at least 1", most);
  const PcaOptions options{
      .dims = std::min({most, std::max<Index>(points.rows() - 1, 1), points.cols()}),
      .measures_quality = false};
  return points.dense ? pca(backend, *points.dense, options, monitor)
                      : pca(backend, *points.sparse, options, monitor);
}

}  // namespace causalfold
