#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/manifold/placement.hpp"
#include "core/manifold/space.hpp"
#include "core/manifold/spectrum.hpp"

namespace causalfold {

/// What every embedding returns. A figure that a method does not have is unset or empty.
struct Embedding {
  /// A row for each input row; equal rows get equal coordinates. Each column's sign makes its entry
  /// of largest size positive.
  Matrix coordinates;

  std::vector<double> eigenvalues;
  std::string solver;
  double residual = 0;  ///< The largest of an eigenvector, over the norm of its matrix.

  std::optional<Index> landmarks;  ///< Set if the other points were placed from so many.
  Index placed = 0;  ///< Points that were left out for their undue weight, and placed afterwards.
  std::optional<double> recall;  ///< Set if the neighbors were approximate.
  std::optional<double> trustworthiness;
  std::vector<double> residual_variance;   ///< With the first 1, 2, ... coordinates.
  std::vector<double> explained_variance;  ///< The share of each coordinate.
  std::map<std::string, double> figures;   ///< The method's own.

  bool partial = false;    ///< A layout was stopped early.
  bool is_layout = false;  ///< It has no eigenproblem, and keeps the signs of its start.
  Placement placement;
};

/// @throws InvalidInput unless 1 <= dims <= most; `limit` says what allows only that many.
void require_dims(Index dims, Index most, std::string_view limit);

/// An embedding with the spectrum's figures, and its vectors as the coordinates.
[[nodiscard]] Embedding embedding_of(const Spectrum& spectrum);

/// Moves row i of the coordinates to row order[i].
[[nodiscard]] Matrix in_original_order(const Matrix& coordinates, std::span<const Node> order);

/// Multiplies each coordinate, also for the points that are placed later.
void scale_columns(Embedding& embedding, std::span<const double> factors);

/// Also multiplies by `unit`.
void fix_signs(Embedding& embedding, double unit);

/// Takes coordinates for the distinct points: measures them, fixes the signs,
/// multiplies by `unit`, and gives each row its own. A placement by neighbors gets the points.
void finish_embedding(Backend& backend, DistinctPoints distinct, double unit, std::uint64_t seed,
                      Embedding& embedding, Monitor& monitor);

/// The same for coordinates of all rows, in a method where repeats have their weight.
void finish_for_rows(Backend& backend, Space space, double unit, std::uint64_t seed,
                     Embedding& embedding, Monitor& monitor);

}  // namespace causalfold
