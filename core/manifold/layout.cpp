#include "core/manifold/layout.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/permutation.hpp"
#include "core/base/random.hpp"
#include "core/base/standardize.hpp"
#include "core/manifold/laplacian.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/scaling.hpp"

namespace causalfold {
namespace {

Matrix given_layout(MatrixView given, const DistinctPoints& distinct, Index dims,
                    Monitor& monitor) {
  if (given.rows() != std::ssize(distinct.point_of_row) || given.cols() != dims)
    throw InvalidInput(fmt::format("--init has {} × {} numbers, and the layout {} × {}",
                                   given.rows(), given.cols(), distinct.point_of_row.size(), dims));
  Matrix layout(distinct.space.size(), dims);
  for (Index i = 0; i < layout.rows(); ++i) {
    for (Index c = 0; c < dims; ++c) layout(i, c) = given(distinct.first_rows[i], c);
  }
  center_columns(layout, 1, layout);
  for (Index c = 0; c < dims; ++c) {
    double reach = 0;
    for (Index i = 0; i < layout.rows(); ++i) reach = std::max(reach, std::abs(layout(i, c)));
    if (!(reach > 0 && reach < 1e4))
      throw InvalidInput(
          fmt::format("column {} of --init must vary, by less than 10,000 from its mean", c + 1));
    if (c == 0 && reach > 200)
      monitor.warn(
          "--init is far wider than layouts usually are, so this one will be slow and move little; "
          "scale it down");
  }
  return layout;
}

/// The principal scores of the points, of which the few that lie far out are first drawn in.
Matrix principal_layout(Backend& backend, const Space& space, Index dims, Monitor& monitor) {
  Matrix rows = copy_of(space.rows().view());
  const std::vector<double> center = typical_center(space.points());
  std::vector<double> lengths(space.size());
  for (Index i = 0; i < rows.rows(); ++i)
    lengths[i] = std::sqrt(
        reduced_distance<Norm::euclidean>(rows.row(i).data(), center.data(), rows.cols()));
  std::vector<double> sorted = lengths;
  const auto most = sorted.begin() + std::ssize(sorted) * 9 / 10;
  std::ranges::nth_element(sorted, most);
  for (Index i = 0; i < rows.rows(); ++i) {
    const double share = lengths[i] > 2 * *most ? 2 * *most / lengths[i] : 1;
    for (Index j = 0; j < rows.cols(); ++j) rows(i, j) = (rows(i, j) - center[j]) * share;
  }
  center_columns(rows, 1, rows);
  return principal_scores(backend, ShiftedRows(rows.view()), std::min(dims, rows.cols()), monitor)
      .coordinates;
}

}  // namespace

Matrix starting_layout(Backend& backend, const PointData& data, const DistinctPoints& distinct,
                       const LayoutStart& start, Index dims, double deviation,
                       const NeighborOptions& options, Monitor& monitor) {
  if (start.given) return given_layout(*start.given, distinct, dims, monitor);
  const Index count = distinct.space.size();
  backend.resources().require(bytes_of<double>(count * (distinct.space.points().dims + 2 * dims)),
                              "the first layout", "reduce the variables with --pca");
  Matrix known;
  if (start.kind == LayoutStart::Kind::pca && distinct.space.has_coordinates()) {
    known = principal_layout(backend, distinct.space, std::min(dims, count - 1), monitor);
  } else if (start.kind != LayoutStart::Kind::random) {
    NeighborOptions near = options;
    near.k = std::min<Index>(options.k, 15);
    WeightedGraph graph = heat_graph(backend, data, distinct, near, std::nullopt, monitor);
    const std::vector<double> degrees = degrees_of(graph.weights);
    known = smoothest_coordinates(backend, std::move(graph), degrees, std::min(dims, count - 1),
                                  monitor)
                .coordinates;
  }
  Matrix layout(count, dims);
  Random random(options.seed);
  for (Index c = 0; c < dims; ++c) {
    std::vector<double> column(count);
    for (Index i = 0; i < count && c < known.cols(); ++i) column[i] = known(i, c);
    // Noise parts the points that a projection puts in one place.
    const double noise = standardize(column) > 0 ? 0.01 : 1;
    for (Index i = 0; i < count; ++i)
      layout(i, c) = deviation * (std::clamp(column[i] * std::sqrt(count), -4.0, 4.0) +
                                  noise * standard_normal(random));
  }
  return layout;
}

std::vector<float> positions_of(const Matrix& layout, const Affinities& affinities) {
  std::vector<float> positions;
  for (const Node point : affinities.order)
    std::ranges::copy(layout.row(point), std::back_inserter(positions));
  return positions;
}

Embedding embedding_of(std::span<const float> positions, const Affinities& affinities) {
  const Index count = affinities.graph.rows();
  Matrix layout(count, std::ssize(positions) / count);
  std::ranges::copy(positions, layout.data());
  center_columns(layout, 1, layout);
  return {.coordinates = in_original_order(layout, affinities.order),
          .recall = affinities.recall,
          .is_layout = true};
}

}  // namespace causalfold
