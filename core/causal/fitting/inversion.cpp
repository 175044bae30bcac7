#include "core/causal/fitting/inversion.hpp"

#include <Eigen/Cholesky>

#include "core/kernels/partial_correlation.hpp"

namespace causalfold {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using InPlaceCholesky = Eigen::LLT<Eigen::Ref<MatrixXd>>;

std::optional<double> log_determinant_of(const InPlaceCholesky& factor) {
  const VectorXd variances = factor.matrixLLT().diagonal().cwiseAbs2();
  if (factor.info() != Eigen::Success || !(variances.array() > min_variance).all())
    return std::nullopt;
  return variances.array().log().sum();
}

}  // namespace

std::optional<double> log_determinant(Matrix correlations) {
  auto matrix = MatrixXd::Map(correlations.data(), correlations.rows(), correlations.rows());
  return log_determinant_of(InPlaceCholesky(matrix));
}

std::optional<double> invert_correlations(Matrix& correlations) {
  auto matrix = MatrixXd::Map(correlations.data(), correlations.rows(), correlations.rows());
  const InPlaceCholesky factor(matrix);
  const std::optional<double> found = log_determinant_of(factor);
  if (!found) return found;
  MatrixXd inverse = MatrixXd::Identity(matrix.rows(), matrix.rows());
  factor.solveInPlace(inverse);
  matrix = inverse;
  return found;
}

}  // namespace causalfold
