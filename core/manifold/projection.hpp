// What the linear methods share.
#pragma once

#include "core/manifold/embedding.hpp"
#include "core/manifold/shifted_rows.hpp"

namespace causalfold {

/// Takes coordinates for all rows: measures those of the distinct ones, fixes the signs, and
/// multiplies by `unit`.
void finish_linear(Backend& backend, const ShiftedRows& centered, double unit, std::uint64_t seed,
                   Embedding& embedding, Monitor& monitor);

/// Takes the axes, a column for each coordinate, and gives the coordinates and the placement.
void project_on(Matrix axes, const ShiftedRows& centered, int threads, Embedding& embedding);

/// The rule "projection".
[[nodiscard]] Matrix project(Backend& backend, const Placement& placement, const AnyPoints& points);

/// W, such that W' A W = I, with a column for each dimension in which a semidefinite A is more than
/// rounding. It is the inverse of a Cholesky factor with pivoting.
[[nodiscard]] Matrix whitening(const Matrix& symmetric, int threads);

/// The `count` solutions of A x = lambda B x with the largest values, or with the smallest, scaled
/// so that x' B x = 1. They are the columns of the result's coordinates.
/// @throws InvalidInput if B has fewer dimensions.
[[nodiscard]] Embedding extreme_axes(Backend& backend, const Matrix& a, const Matrix& b,
                                     Index count, bool largest, Monitor& monitor);

}  // namespace causalfold
