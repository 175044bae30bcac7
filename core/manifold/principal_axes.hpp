#pragma once

#include "core/manifold/embedding.hpp"
#include "core/manifold/shifted_rows.hpp"

namespace causalfold {

/// The leading principal axes of centered rows, as the placement's "weights", and their shares of
/// the variance. The eigenvalues are the sums of the squared scores. It has no coordinates.
[[nodiscard]] Embedding principal_axes(Backend& backend, const ShiftedRows& centered, Index dims,
                                       Monitor& monitor);

/// The same with the scores. Equal rows get equal ones.
[[nodiscard]] Embedding principal_scores(Backend& backend, const ShiftedRows& centered, Index dims,
                                         Monitor& monitor);

void require_principal_dims(Index dims, Index points, Index variables);

}  // namespace causalfold
