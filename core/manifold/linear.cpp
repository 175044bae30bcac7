#include "core/manifold/linear.hpp"

#include <fmt/format.h>

#include "core/backend/host_math.hpp"
#include "core/base/error.hpp"
#include "core/base/input_rows.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/laplacian.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

/// The variables in which a problem is solved: the data's own, or at most so many principal
/// components.
class Basis {
 public:
  Basis(Backend& backend, const ShiftedRows& centered, Index most, Monitor& monitor)
      : rows_(centered), threads_(backend.resources().threads) {
    const Index size = std::min(most, centered.cols());
    backend.resources().require(bytes_of<double>(6 * size * size),
                                fmt::format("the products of {}", format_count(size, "variable")),
                                "reduce them with --pca");
    if (size == centered.cols()) return;
    principal_ = principal_scores(backend, centered, size, monitor);
    rows_ = ShiftedRows(principal_->coordinates.view());
  }

  [[nodiscard]] const ShiftedRows& rows() const { return rows_; }

  [[nodiscard]] Matrix among_variables(const Matrix& axes) const {
    if (!principal_) return copy_of(axes.view());
    return multiply(principal_->placement.array("weights").view(), axes.view(), threads_);
  }

 private:
  ShiftedRows rows_;
  int threads_;
  std::optional<Embedding> principal_;
};

/// Numbers the distinct labels from 0, and returns their counts.
std::vector<double> number_classes(std::span<const double> labels, std::vector<Index>& classes) {
  std::map<double, Index> numbers;
  std::vector<double> sizes;
  for (const double label : labels) {
    if (std::isnan(label)) throw InvalidRow(std::ssize(classes), " has no label");
    classes.push_back(numbers.try_emplace(label, numbers.size()).first->second);
    sizes.resize(numbers.size());
    ++sizes[classes.back()];
  }
  return sizes;
}

}  // namespace

Embedding lda(Backend& backend, MatrixView data, std::span<const double> labels,
              const LdaOptions& options, Monitor& monitor) {
  const Index count = data.rows();
  if (std::ssize(labels) != count)
    throw InvalidInput(fmt::format("there are {} for {}", format_count(std::ssize(labels), "label"),
                                   format_count(count, "row")));
  std::vector<Index> classes;
  const std::vector<double> sizes = number_classes(labels, classes);
  const Index kinds = std::ssize(sizes);
  const Index spare = count - kinds;
  if (kinds < 2 || spare < 1)
    throw InvalidInput(
        fmt::format("the {} have {}; there must be two or more, and some that rows share",
                    format_count(count, "row"), format_count(kinds, "different label")));
  const Index dims = options.dims.value_or(std::min({Index{2}, kinds - 1, data.cols()}));
  require_dims(dims, kinds - 1, format_count(kinds, "different label"));
  monitor.begin_phase("preparing");
  const int threads = backend.resources().threads;
  const auto centered = ShiftedRows::centered(data, threads);
  // With as many variables as samples, any labels can be separated.
  const Index most =
      data.cols() < spare ? data.cols() : std::min(data.cols(), std::max(dims, spare / 2));
  if (most < data.cols())
    monitor.warn(fmt::format(
        "the samples are too few for {}, so the axes are sought among {}; --pca sets their number",
        format_count(data.cols(), "variable"), format_count(most, "principal component")));
  const Basis basis(backend, centered, most, monitor);
  const ShiftedRows& rows = basis.rows();

  Matrix means(kinds, rows.cols());
  for (Index i = 0; i < count; ++i) {
    double* __restrict sum = means.row(classes[i]).data();
    for (Index j = 0; j < rows.cols(); ++j) sum[j] += rows(i, j);
  }
  for (Index k = 0; k < kinds; ++k) {
    for (double& value : means.row(k)) value /= sizes[k];
  }
  const Matrix between =
      gram_of_rows(backend, kinds, rows.cols(), monitor, [&](Index k, std::span<double> row) {
        std::ranges::transform(means.row(k), row.begin(),
                               [root = std::sqrt(sizes[k])](double mean) { return root * mean; });
      });
  Matrix within =
      gram_of_rows(backend, count, rows.cols(), monitor, [&](Index i, std::span<double> row) {
        rows.write_row(i, row.data());
        std::ranges::transform(row, means.row(classes[i]), row.begin(), std::minus{});
      });
  // A variable that is constant within each class is the best there is, and must not drop out.
  for (Index j = 0; j < rows.cols(); ++j) within(j, j) += 1e-9 * between(j, j);

  Embedding embedding = extreme_axes(backend, between, within, dims, true, monitor);
  embedding.figures["classes"] = static_cast<double>(kinds);
  Matrix axes = basis.among_variables(embedding.coordinates);
  for (double& value : std::span(axes.data(), axes.rows() * dims)) value *= std::sqrt(count);
  project_on(std::move(axes), centered, threads, embedding);
  finish_linear(backend, centered, 1, options.seed, embedding, monitor);
  return embedding;
}

Embedding lpp(Backend& backend, const PointData& data, const LppOptions& options,
              Monitor& monitor) {
  if (!data.values || options.neighbors.metric == Metric::precomputed)
    throw InvalidInput(
        "a projection needs the points' coordinates; eigenmap can do with distances");
  const Resources& resources = backend.resources();
  std::vector<Node> rows_of_nodes;
  WeightedGraph graph;
  {
    const DistinctPoints distinct = prepare_points(data, options.neighbors, resources, monitor);
    graph = heat_graph(backend, data, distinct, options.neighbors, options.heat, monitor);
    for (const Node point : graph.order) rows_of_nodes.push_back(distinct.first_rows[point]);
  }
  const auto centered = ShiftedRows::centered(*data.values, resources.threads);
  const Index count = graph.weights.rows();
  const Basis basis(backend, centered, count - 1, monitor);
  resources.require(bytes_of<double>(count * basis.rows().cols()), "a working copy of the points",
                    "keep fewer variables with --top-variable");
  const Matrix rows = basis.rows().select(rows_of_nodes, 0, basis.rows().cols());
  const std::vector<double> degrees = degrees_of(graph.weights);

  // With U = D^1/2 X and V = D^-1/2 L X, the Gram matrices of (U + V) / 2 and of (U - V) / 2 differ
  // by U' V, which is X' L X.
  const auto gram_with = [&](double own_share, double rough_share) {
    return gram_of_rows(backend, count, rows.cols(), monitor, [&](Index i, std::span<double> row) {
      const double root = std::sqrt(degrees[i]);
      std::vector members{static_cast<Node>(i)};
      std::vector<double> weights{(own_share + rough_share) * root};
      for (const auto& [weight, other] :
           graph.weights.row(i).first(rough_share == 0 ? 0 : graph.weights.row(i).size())) {
        members.push_back(other);
        weights.push_back(-rough_share * weight / root);
      }
      sum_rows(rows, members, weights, row);
    });
  };
  const Matrix spread = gram_with(1, 0);
  Matrix roughness = gram_with(0.5, 0.5);
  const Matrix opposite = gram_with(0.5, -0.5);
  std::transform(roughness.data(), roughness.data() + rows.cols() * rows.cols(), opposite.data(),
                 roughness.data(), std::minus{});

  Embedding embedding = extreme_axes(backend, roughness, spread, options.dims, false, monitor);
  embedding.recall = graph.recall;
  project_on(basis.among_variables(embedding.coordinates), centered, resources.threads, embedding);
  finish_linear(backend, centered, 1, options.neighbors.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
