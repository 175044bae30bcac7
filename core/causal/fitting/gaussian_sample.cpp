#include "core/causal/fitting/gaussian_sample.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/fitting/inversion.hpp"
#include "core/causal/preparation.hpp"

namespace causalfold {

GaussianSample::GaussianSample(Backend& backend, const Observations& data,
                               const GaussianFitOptions& options, Monitor& monitor)
    : backend_(&backend), data_(&data), monitor_(&monitor) {
  // A column with a required edge is not set aside as a duplicate, and here none may be.
  Knowledge keeps_all;
  for (Node x = 0; x < data.values.cols(); ++x) keeps_all.required.emplace(x, x);
  variables_ = prepare_data(data,
                            {.scale = options.ranks ? Scale::ranks : Scale::numbers,
                             .knowledge = &keeps_all,
                             .method = "a fit",
                             .for_levels = "--model loglinear"},
                            backend.resources(), monitor);
}

Matrix GaussianSample::block(std::span<const Node> nodes) const {
  constexpr Index products_worth_the_backend = 100'000;
  const Matrix& rows = variables_.rows;
  const Index count = std::ssize(nodes);
  const bool is_matrix = data_->matrix_samples.has_value();
  monitor_->throw_if_stopped();
  if (is_matrix || count * count * rows.cols() < products_worth_the_backend) {
    const CorrelationSource source{rows.data(), rows.cols(), static_cast<Node>(rows.rows()),
                                   is_matrix};
    Matrix block(count, count);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j <= i; ++j) block(i, j) = block(j, i) = source(nodes[i], nodes[j]);
    }
    return block;
  }
  Matrix own(count, rows.cols());
  for (Index i = 0; i < count; ++i) std::ranges::copy(rows.row(nodes[i]), own.row(i).begin());
  std::optional<Matrix> block =
      backend_->correlation_matrix({own.data(), own.cols(), static_cast<Node>(count)}, *monitor_);
  if (!block) throw Stopped("stopped among the correlations");
  for (Index i = 0; i < count; ++i) (*block)(i, i) = 1;
  return std::move(*block);
}

GaussianSample::Inverse GaussianSample::inverse(std::span<const Node> nodes,
                                                std::string_view joined) const {
  if (const Index count = std::ssize(nodes); count >= samples()) {
    throw InvalidInput(fmt::format(
        "the estimate does not exist: {} are {}, which takes at least {}, and there are {}; fit a "
        "sparser graph",
        list(nodes), joined, format_count(count + 1 + data_->covariate_count(), "sample"),
        format_count(data_->sample_count())));
  }
  Matrix matrix = block(nodes);
  if (const std::optional<double> found = invert_correlations(matrix))
    return {std::move(matrix), *found};
  throw InvalidInput(fmt::format(
      "the estimate does not exist: {} are {}, and one is a weighted sum of the others; --drop it",
      list(nodes), joined));
}

FitQuality GaussianSample::quality(Index edges, double fitted_log_determinant) const {
  const Index count = std::ssize(columns());
  const auto p = static_cast<double>(count);
  const auto n = static_cast<double>(samples());
  const double log_deviations =
      std::accumulate(variables_.log_deviations.begin(), variables_.log_deviations.end(), 0.0);
  FitQuality quality{.samples = n,
                     .log_likelihood = -n / 2 *
                                       (p * (1 + std::log(2 * std::numbers::pi)) +
                                        fitted_log_determinant + 2 * log_deviations),
                     .parameters = 2 * p + static_cast<double>(edges),
                     .degrees_of_freedom = p * (p - 1) / 2 - static_cast<double>(edges)};
  if (count >= samples()) return quality;
  monitor_->begin_phase("the complete graph");
  backend_->resources().require(bytes_of<double>(count * (count + variables_.rows.cols())),
                                "the deviance", "keep fewer variables");
  if (const std::optional<double> complete = log_determinant(block(all_nodes(count))))
    quality.deviance = std::max(0.0, n * (fitted_log_determinant - *complete));
  return quality;
}

NamedGraph GaussianSample::named(const MixedGraph& graph, GraphKind kind) const {
  NamedGraph result = named_graph(graph, {data_->names.begin(), data_->names.end()}, kind);
  for (Edge& edge : result.edges) {
    edge.from = columns()[edge.from];
    edge.to = columns()[edge.to];
  }
  result.statistics.resize(result.edges.size());
  return result;
}

}  // namespace causalfold
