#include "core/causal/effects/regressors.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/permutation.hpp"
#include "core/base/standardize.hpp"
#include "core/graph/named_graph.hpp"

namespace causalfold {
namespace {

constexpr double least_share_of_term = 1e-6;
constexpr double least_share_of_outcome = 1e-13;

Eigen::Map<Eigen::VectorXd> as_vector(Series& values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

Node column_named(const Observations& data, const std::string& name, std::string_view option) {
  return find_name(data.names, name, option, "variables in use");
}

Regressors::Regressors(Index samples) : rows_(all_nodes(samples)) { add_intercept(); }

Regressors::Regressors(const Observations& data, std::span<const Node> columns)
    : data_(&data), rows_(all_nodes(data.values.rows())) {
  if (data.matrix_samples) throw InvalidInput("effects need samples, not a correlation matrix");
  if (data.covariates != nullptr && data.covariates->sample_count() != data.sample_count())
    throw InvalidInput("the covariates are those of another number of samples");
  if (data.allows_gaps) {
    std::erase_if(rows_, [&](Node row) {
      return std::ranges::any_of(columns, [&](Node j) { return is_gap(data.values(row, j)); });
    });
  }
  add_intercept();
  if (data.covariates == nullptr) return;
  const Matrix& covariates = data.covariates->design();
  for (Index c = 0; c < covariates.rows(); ++c) {
    Series term(rows_.size());
    std::ranges::transform(rows_, term.begin(), [&](Node row) { return covariates(c, row); });
    add(std::move(term));
  }
  ranks_before_.clear();
}

void Regressors::add_intercept() { basis_.assign(rows_.size(), 1 / std::sqrt(rows_.size())); }

Series Regressors::column(Node column) const {
  Series values(rows_.size());
  std::ranges::transform(rows_, values.begin(),
                         [&](Node row) { return data_->values(row, column); });
  if (const auto bad = std::ranges::find_if_not(values, [](double v) { return std::isfinite(v); });
      bad != values.end()) {
    throw InvalidInput(fmt::format("{} is {} in row {}", data_->names[column], *bad,
                                   rows_[bad - values.begin()] + 1));
  }
  return values;
}

double Regressors::reduce(Series& values, double least_share) const {
  const double length = values.empty() ? 0 : standardize(values);
  if (length == 0) return 0;
  auto rest = as_vector(values);
  const auto basis = Eigen::MatrixXd::Map(basis_.data(), samples(), rank());
  // A second pass removes the rounding of a first that cancelled much.
  double share = 1;
  for (int pass = 0; pass < 2; ++pass) {
    for (const auto& term : basis.colwise()) rest -= term.dot(rest) * term;
    share = rest.norm();
    if (share > 0.5) break;
  }
  if (share < least_share) return 0;
  rest /= share;
  return length * share;
}

void Regressors::add(Series term) {
  ranks_before_.push_back(rank());
  if (reduce(term, least_share_of_term) > 0) basis_.insert(basis_.end(), term.begin(), term.end());
}

void Regressors::keep_first(Index terms) {
  if (terms >= term_count()) return;
  basis_.resize(ranks_before_[terms] * samples());
  ranks_before_.resize(terms);
}

double Regressors::slope(Series x, Series y) const {
  const double x_length = reduce(x, least_share_of_term);
  if (x_length == 0 || freedom() < 1) return NAN;
  const double y_length = reduce(y, least_share_of_outcome);
  return y_length == 0 ? 0 : as_vector(x).dot(as_vector(y)) * (y_length / x_length);
}

Estimate Regressors::estimate(Series x, Series y) const {
  const double x_length = reduce(x, least_share_of_term);
  if (x_length == 0 || freedom() < 1) return {};
  const double scale = reduce(y, least_share_of_outcome) / x_length;
  const auto weights = as_vector(x);
  const double correlation = scale == 0 ? 0 : weights.dot(as_vector(y));
  const Eigen::ArrayXd residuals = as_vector(y) - correlation * weights;
  const double noise = std::sqrt(residuals.square().sum() / static_cast<double>(freedom()));

  Eigen::MatrixXd terms(samples(), rank() + 1);
  terms << Eigen::MatrixXd::Map(basis_.data(), samples(), rank()), weights;
  const Eigen::ArrayXd leverages = terms.rowwise().squaredNorm();
  // A sample that is fitted exactly shows no residual, so it gets the common noise.
  const auto is_free = leverages < 1 - 1e-6;
  const Eigen::ArrayXd inflated = is_free.select(weights.array() / (1 - leverages).sqrt(), 0);
  Estimate result{correlation * scale, Series(samples()), 1, noise * scale};
  as_vector(result.influence) =
      scale * is_free.select(inflated * residuals, weights.array() * noise).matrix();

  // Satterthwaite's (tr G)² / tr G², for G = D (I - H) D with D the inflated weights.
  const double trace = (inflated.square() * (1 - leverages)).sum();
  double square_trace = (inflated.square().square() * (1 - 2 * leverages)).sum();
  terms.array().colwise() *= inflated;
  for (const auto& term : terms.colwise()) square_trace += (terms.transpose() * term).squaredNorm();
  if (square_trace > 0)
    result.freedom = std::clamp(trace * trace / square_trace, 1.0, static_cast<double>(freedom()));
  return result;
}

}  // namespace causalfold
