#include "core/manifold/mvu.hpp"

#include <numeric>

#include "core/backend/host_step.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/base/random.hpp"
#include "core/base/require.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/bridges.hpp"
#include "core/manifold/intruders.hpp"
#include "core/manifold/lbfgs.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/scaling.hpp"

namespace causalfold {
namespace {

/// The squared strains of the edges, less `tension` times their number times the logarithm of the
/// variance. Lengths are in units of a usual edge.
class Unfolding {
 public:
  Unfolding(const SparseRows& graph, Index rank, int threads)
      : graph_(&graph), rank_(rank), threads_(threads) {}

  double evaluate(double tension, std::span<const double> points,
                  std::span<double> gradient) const {
    const Index count = graph_->rows();
    std::vector<double> mean(rank_);
    for (Index i = 0; i < count; ++i) {
      for (Index c = 0; c < rank_; ++c) mean[c] += points[i * rank_ + c];
    }
    for (double& sum : mean) sum /= static_cast<double>(count);
    double spread = 0;
    for (Index i = 0; i < count; ++i)
      spread += reduced_distance<Norm::euclidean>(&points[i * rank_], mean.data(), rank_);
    const double pull = tension * static_cast<double>(graph_->values().size());
    std::vector<double> costs(count);
    parallel_for(threads_, count, 256, [&](Index i) {
      const double* own = &points[i * rank_];
      double* slope = &gradient[i * rank_];
      for (Index c = 0; c < rank_; ++c) slope[c] = -2 * pull * (own[c] - mean[c]) / spread;
      for (const auto& [length, j] : graph_->row(i)) {
        const double* other = &points[j * rank_];
        // The 1 keeps a very short edge from being very stiff.
        const double softness = 1 / (length * length + 1);
        const double strain =
            (reduced_distance<Norm::euclidean>(own, other, rank_) - length * length) * softness;
        costs[i] += strain * strain;
        for (Index c = 0; c < rank_; ++c) slope[c] += 8 * strain * softness * (own[c] - other[c]);
      }
    });
    return std::accumulate(costs.begin(), costs.end(), 0.0) - pull * std::log(spread);
  }

 private:
  const SparseRows* graph_;
  Index rank_;
  int threads_;
};

/// The root mean square of the changes in the edges' lengths, over that of the lengths.
double distance_error(const SparseRows& graph, const Matrix& points, Index dims) {
  double errors = 0;
  double lengths = 0;
  for (Index i = 0; i < graph.rows(); ++i) {
    for (const auto& [length, j] : graph.row(i)) {
      errors += std::pow(std::sqrt(reduced_distance<Norm::euclidean>(points.row(i).data(),
                                                                     points.row(j).data(), dims)) -
                             length,
                         2);
      lengths += length * length;
    }
  }
  return std::sqrt(errors / lengths);
}

/// Isomap's coordinates, shaken so that no dimension stays flat by symmetry.
Matrix starting_points(Backend& backend, const SparseRows& graph, Index rank, std::uint64_t seed,
                       Monitor& quiet) {
  const DistanceRows path_lengths = [&](std::span<const Node> sources, const RowVisitor& visit) {
    backend.path_lengths(graph, sources, visit, quiet);
  };
  Matrix points = classical_scaling(backend, graph.rows(), path_lengths,
                                    {.dims = rank, .landmarks = 200 + rank}, seed, quiet)
                      .coordinates;
  Random random(seed);
  for (double& value : std::span(points.data(), points.rows() * rank))
    value += 0.01 * standard_normal(random);
  return points;
}

}  // namespace

Embedding mvu(Backend& backend, const PointData& data, const MvuOptions& options,
              Monitor& monitor) {
  require_option(options.iterations >= 1, "--iterations must be at least 1", options.iterations);
  const Resources& resources = backend.resources();
  const std::uint64_t seed = options.neighbors.seed;
  DistinctPoints distinct = prepare_points(data, options.neighbors, resources, monitor);
  const Index count = distinct.space.size();
  require_dims(options.dims, count - 1, format_count(count, "distinct point"));
  const Index rank = std::min(options.rank.value_or(options.dims + 2), count - 1);
  require_option(rank >= options.dims, "--rank must be at least --dims", rank);
  resources.require(bytes_of<double>(20 * count * rank), "unfolding", "lower --rank");
  Neighborhoods near =
      find_neighborhoods(backend, data, distinct, all_nodes(count), options.neighbors, monitor);
  const std::vector<Node> remote = remote_points(near.lists);
  warn_of_bridges(bridge_pieces(backend, near, seed, monitor), monitor);
  const double width = usual_width(near.lists) / 2;
  if (!(width > 0)) throw InvalidInput("most neighbors are at distance 0");
  SparseRows graph = symmetric_graph(std::exchange(near.lists, {}), resources);
  pull_in(remote, 4 * width, graph, monitor);
  for (Entry& edge : graph.values()) edge.value /= width;

  warn_of_host_step(backend, "the unfolding", monitor);
  monitor.begin_phase("unfolding", options.iterations);
  Monitor quiet;
  Matrix points = starting_points(backend, graph, rank, seed, quiet);
  const auto unfold = [&](Matrix& moved, double tension) {
    const Unfolding unfolding(graph, moved.cols(), resources.threads);
    minimize(
        [&](auto point, auto gradient) { return unfolding.evaluate(tension, point, gradient); },
        {moved.data(), moved.data() + count * moved.cols()},
        static_cast<int>(ceil_divide(options.iterations, 4)), monitor);
    center_columns(moved, 1, moved);
    return principal_scores(backend, ShiftedRows(moved.view()), options.dims, quiet);
  };
  Embedding embedding;
  for (const double tension : {0.1, 0.01, 0.001}) embedding = unfold(points, tension);
  const std::vector<double> shares = embedding.explained_variance;
  // A sheet is pulled along its length, and so keeps small wrinkles across it.
  if (std::reduce(shares.begin(), shares.end()) > 0.95)
    embedding = unfold(embedding.coordinates, 0.0001);
  embedding.solver = "L-BFGS at rank " + std::to_string(rank);
  embedding.explained_variance = shares;
  embedding.figures = {
      {"distance_error", distance_error(graph, embedding.coordinates, options.dims)},
      {"distance_error_at_rank", distance_error(graph, points, rank)}};
  embedding.coordinates = in_original_order(embedding.coordinates, near.order);
  embedding.recall = near.recall;
  embedding.placement = {"rebuild", {{"k", options.neighbors.k}, {"regularization", 1e-3}}};
  const double unit = width * distinct.space.unit();
  for (double& value : embedding.eigenvalues) value *= unit * unit;
  finish_embedding(backend, std::move(distinct), unit, seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
