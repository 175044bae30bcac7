#include "core/manifold/pca.hpp"

#include "core/manifold/principal_axes.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

Embedding scale_euclidean(Backend& backend, MatrixView data, const PcaOptions& options,
                          Monitor& monitor) {
  require_principal_dims(options.dims, data.rows(), data.cols());
  monitor.begin_phase("preparing");
  const int threads = backend.resources().threads;
  const auto centered = ShiftedRows::centered(data, threads);
  Embedding embedding = principal_axes(backend, centered, options.dims, monitor);
  project_on(std::move(embedding.placement.arrays["weights"]), centered, threads, embedding);
  const double unit = centered.unit();
  for (double& value : embedding.eigenvalues) value *= unit * unit;
  options.measures_quality
      ? finish_linear(backend, centered, unit, options.seed, embedding, monitor)
      : fix_signs(embedding, unit);
  return embedding;
}

}  // namespace

Embedding pca(Backend& backend, MatrixView data, const PcaOptions& options, Monitor& monitor) {
  Embedding embedding = scale_euclidean(backend, data, options, monitor);
  for (double& value : embedding.eigenvalues) value /= static_cast<double>(data.rows() - 1);
  return embedding;
}

Embedding mds(Backend& backend, MatrixView data, const MdsOptions& options, Monitor& monitor) {
  options.scaling.validate(data.rows());
  if (options.metric == Metric::euclidean)
    return scale_euclidean(backend, data, {options.scaling.dims, options.seed}, monitor);
  monitor.begin_phase("preparing");
  Space space(data, options.metric, backend.resources());
  const DistanceRows distances = [&](std::span<const Node> sources, const RowVisitor& visit) {
    parallel_for(backend.resources().threads, std::ssize(sources), 1, [&](Index i) {
      monitor.throw_if_stopped();
      std::vector<double> row(space.size());
      for (Index j = 0; j < space.size(); ++j)
        row[j] = space.distance_of(space.reduced(sources[i], j));
      visit(i, row);
      monitor.advance(1);
    });
  };
  Embedding embedding =
      classical_scaling(backend, space.size(), distances, options.scaling, options.seed, monitor);
  embedding.placement = {};
  const double unit = space.unit();
  finish_for_rows(backend, std::move(space), unit, options.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
