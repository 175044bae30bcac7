#include "core/manifold/ppca.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/backend/host_step.hpp"
#include "core/base/parallel.hpp"
#include "core/base/require.hpp"
#include "core/base/standardize.hpp"
#include "core/manifold/principal_axes.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::VectorXd;

Eigen::Map<const Rows> as_eigen(const Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

Matrix as_matrix(const Rows& rows) {
  return copy_of({rows.data(), rows.rows(), rows.cols(), rows.cols(), 1});
}

/// A point is the center, plus the loadings times its hidden coordinates, plus noise.
struct Factors {
  double unit;
  Vector center;
  Rows loadings;
  double noise;  ///< Its variance.
};

/// What one point after another says of its hidden coordinates.
class Posterior {
 public:
  explicit Posterior(const Factors& factors)
      : factors_(&factors),
        identity_(Rows::Identity(factors.loadings.cols(), factors.loadings.cols())),
        whole_(factors.loadings.transpose().lazyProduct(factors.loadings) +
               factors.noise * identity_),
        residual(factors.center.size()) {}

  /// From the residual of a point without gaps to its mean.
  [[nodiscard]] Rows complete_map() const {
    return Eigen::LLT<Rows>(whole_).solve(Rows(factors_->loadings.transpose()));
  }

  void observe(MatrixView points, Index i) {
    const Rows& loadings = factors_->loadings;
    Rows precision = whole_;
    gaps.clear();
    for (Index j = 0; j < points.cols(); ++j) {
      residual[j] = points(i, j) / factors_->unit - factors_->center[j];
      if (!is_gap(residual[j])) continue;
      residual[j] = 0;
      gaps.push_back(j);
      precision -= loadings.row(j).transpose().lazyProduct(loadings.row(j));
    }
    const Eigen::LLT<Rows> factor(precision);
    covariance = factors_->noise * factor.solve(identity_);
    const Vector seen = loadings.transpose() * residual;
    mean = covariance.lazyProduct(seen) / factors_->noise;
    const auto free = static_cast<double>(points.cols() - std::ssize(gaps) - loadings.cols());
    loss = (residual.squaredNorm() - seen.dot(mean)) / factors_->noise +
           free * std::log(factors_->noise) + 2 * factor.matrixLLT().diagonal().array().log().sum();
  }

 private:
  const Factors* factors_;
  Rows identity_;
  Rows whole_;

 public:
  Vector residual;  ///< From the center; 0 at the gaps.
  std::vector<Index> gaps;
  Vector mean;
  Rows covariance;
  double loss = 0;  ///< Minus twice the log-likelihood, up to a constant.
};

/// Sums over points, with a 1 after the hidden coordinates.
struct Moments {
  Rows second;   ///< Of the hidden coordinates.
  Rows unseen;   ///< For each variable, the part of that from the points which lack it.
  Rows crossed;  ///< Of each variable's residual with them.
  double squares = 0;
  double loss = 0;

  Moments(Index variables, Index dims)
      : second(Rows::Zero(dims + 1, dims + 1)),
        unseen(Rows::Zero(variables, second.size())),
        crossed(Rows::Zero(variables, dims + 1)) {}

  void add(const Posterior& point) {
    const Index dims = point.mean.size();
    Vector extended = Vector::Ones(dims + 1);
    extended.head(dims) = point.mean;
    Rows own = extended.lazyProduct(extended.transpose());
    own.topLeftCorner(dims, dims) += point.covariance;
    second += own;
    for (const Index j : point.gaps)
      unseen.row(j) += Eigen::Map<const Rows>(own.data(), 1, own.size());
    crossed += point.residual.lazyProduct(extended.transpose());
    squares += point.residual.squaredNorm();
    loss += point.loss;
  }
};

constexpr Index parts = 8;

Moments expect(const Factors& factors, MatrixView data, int threads) {
  std::vector<Moments> sums(parts, Moments(data.cols(), factors.loadings.cols()));
  parallel_for(threads, parts, 1, [&](Index part) {
    Posterior posterior(factors);
    for (Index i = part * data.rows() / parts; i < (part + 1) * data.rows() / parts; ++i) {
      posterior.observe(data, i);
      sums[part].add(posterior);
    }
  });
  Moments& total = sums.front();
  for (const Moments& sum : std::span(sums).subspan(1)) {
    total.second += sum.second;
    total.unseen += sum.unseen;
    total.crossed += sum.crossed;
    total.squares += sum.squares;
    total.loss += sum.loss;
  }
  return total;
}

void maximize(const Moments& moments, Factors& factors, double least_noise) {
  const Index dims = factors.loadings.cols();
  double rest = moments.squares;
  double observed = 0;
  for (Index j = 0; j < factors.center.size(); ++j) {
    const Rows seen =
        moments.second - Eigen::Map<const Rows>(moments.unseen.row(j).data(), dims + 1, dims + 1);
    const Rows fit = Eigen::LLT<Rows>(seen).solve(Rows(moments.crossed.row(j).transpose()));
    factors.loadings.row(j) = fit.topRows(dims).transpose();
    factors.center[j] += fit(dims, 0);
    rest -= moments.crossed.row(j).dot(fit.col(0));
    observed += seen(dims, dims);
  }
  factors.noise = std::max(rest / observed, least_noise);
  // Making the hidden coordinates standard again saves most iterations (Liu, Rubin and Wu 1998).
  const Rows means = moments.second / moments.second(dims, dims);
  const Vector mean = means.col(dims).head(dims);
  const Rows root =
      Eigen::LLT<Rows>(Rows(means.topLeftCorner(dims, dims) - mean.lazyProduct(mean.transpose())))
          .matrixL();
  factors.center += factors.loadings.lazyProduct(mean);
  factors.loadings = Rows(factors.loadings.lazyProduct(root));
}

/// With each variable's mean in its gaps.
Matrix filled(MatrixView data, const Resources& resources) {
  resources.require(bytes_of<double>(data.rows() * data.cols()), "filling the gaps",
                    "keep fewer variables with --top-variable");
  Matrix columns = copy_of(data.transposed());
  for (Index j = 0; j < data.cols(); ++j) {
    double mean = 0;
    double seen = 0;
    for (const double value : columns.row(j)) mean += is_gap(value) ? 0 : (value - mean) / ++seen;
    if (seen == 0)
      throw InvalidInput(fmt::format("column {} has no values; leave it out with --drop", j + 1));
    std::ranges::replace_if(columns.row(j), is_gap, mean);
  }
  return columns;
}

/// Returns the iterations.
int fit_with_gaps(MatrixView data, Factors& factors, double least_noise, int most,
                  const Resources& resources, Monitor& monitor) {
  const Index dims = factors.loadings.cols();
  resources.require(bytes_of<double>((parts + 2) * data.cols() * (dims + 1) * (dims + 2)),
                    "fitting with gaps", "lower --dims");
  monitor.begin_phase("fitting", most);
  double loss = INFINITY;
  for (int iteration = 1; iteration <= most; ++iteration) {
    monitor.throw_if_stopped();
    const Moments moments = expect(factors, data, resources.threads);
    maximize(moments, factors, least_noise);
    if (std::exchange(loss, moments.loss) - moments.loss <
        1e-8 * static_cast<double>(data.rows() * data.cols()))
      return iteration;
    monitor.advance(1);
  }
  monitor.warn("the fit was still improving; raise --iterations, or lower --dims");
  return most;
}

}  // namespace

Matrix place_by_posterior(const Placement& placement, MatrixView points, int threads) {
  const Matrix& loadings = placement.array("loadings", points.cols());
  const Factors factors{placement.number("unit"),
                        as_eigen(placement.array("center", 1, points.cols())).transpose(),
                        as_eigen(loadings), placement.number("noise")};
  std::vector<Posterior> posteriors(threads, Posterior(factors));
  // One product places the complete rows, and leaves NaN for the others.
  Matrix means =
      ShiftedRows(points, factors.unit, {factors.center.begin(), factors.center.end()})
          .times(as_matrix(posteriors.front().complete_map()).view().transposed(), threads);
  constexpr Index chunk = 256;
  parallel_tasks(threads, ceil_divide(points.rows(), chunk), [&](Index task, int worker) {
    for (Index i = task * chunk; i < std::min(points.rows(), (task + 1) * chunk); ++i) {
      if (!is_gap(means(i, 0))) continue;
      posteriors[worker].observe(points, i);
      std::ranges::copy(posteriors[worker].mean, means.row(i).begin());
    }
  });
  return multiply(means.view(), placement.array("weights", loadings.cols()).view(), threads);
}

Embedding ppca(Backend& backend, MatrixView data, const PpcaOptions& options, Monitor& monitor) {
  require_option(options.iterations >= 1, "--iterations must be at least 1", options.iterations);
  require_principal_dims(options.dims, data.rows(), data.cols());
  const Resources& resources = backend.resources();
  monitor.begin_phase("preparing");
  const bool is_gapped = !is_finite_throughout(data, resources.threads);
  const Matrix completed = is_gapped ? filled(data, resources) : Matrix();
  const auto centered =
      ShiftedRows::centered(is_gapped ? completed.view().transposed() : data, resources.threads);
  Embedding embedding = principal_axes(backend, centered, options.dims, monitor);

  const auto count = static_cast<double>(data.rows());
  const std::vector<double> shares = std::exchange(embedding.explained_variance, {});
  if (shares.front() == 0) throw InvalidInput("all rows are the same");
  const double total = embedding.eigenvalues.front() / shares.front() / count;
  const double least_noise = 1e-10 * total;
  const double rest = total * (1 - std::accumulate(shares.begin(), shares.end(), 0.0));
  Factors factors{centered.unit(), Eigen::Map<const Vector>(centered.center().data(), data.cols()),
                  as_eigen(embedding.placement.array("weights")),
                  std::max(least_noise, rest / static_cast<double>(std::max<Index>(
                                                   1, data.cols() - options.dims)))};
  for (Index c = 0; c < options.dims; ++c)
    factors.loadings.col(c) *= std::sqrt(std::max(total * shares[c] - factors.noise, least_noise));
  if (is_gapped) warn_of_host_step(backend, "filling the gaps", monitor);
  if (is_gapped)
    embedding.figures["iterations"] =
        fit_with_gaps(data, factors, least_noise, options.iterations, resources, monitor);

  // The likelihood leaves a rotation open; take the principal axes.
  Placement& placement =
      embedding.placement = {"ppca", {{"unit", factors.unit}, {"noise", factors.noise}}};
  placement.set_row("center", factors.center);
  const Matrix& loadings = placement.arrays["loadings"] = as_matrix(factors.loadings);
  const Eigenpairs pairs =
      symmetric_eigenpairs(multiply(loadings.view().transposed(), loadings.view(), 1));
  placement.arrays["weights"] = as_matrix(as_eigen(pairs.vectors).colwise().reverse().transpose());
  for (Index c = 0; c < options.dims; ++c)
    embedding.eigenvalues[c] =
        (pairs.values[options.dims - 1 - c] + factors.noise) * factors.unit * factors.unit;
  embedding.figures["noise_variance"] = factors.noise * factors.unit * factors.unit;
  embedding.coordinates = place_by_posterior(placement, data, resources.threads);
  finish_linear(backend, centered, 1, options.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
