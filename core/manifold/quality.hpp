#pragma once

#include <optional>

#include "core/backend/backend.hpp"
#include "core/manifold/shifted_rows.hpp"
#include "core/manifold/space.hpp"

namespace causalfold {

/// The points that were embedded.
struct Originals {
  ShiftedRows values;  ///< As a `Space` of the metric holds them.
  Metric metric;
  std::span<const Node> rows;  ///< Of each point; ascending.
};

struct TrustOptions {
  Index k = 12;  ///< Lowered to under half of the points.
  std::uint64_t seed = 0;
};

/// Trustworthiness (Venna and Kaski 2001): 1 if each point's k nearest in the embedding are its
/// nearest in the space, and about 0.5 if they are random. Exact for small inputs. For large ones
/// it takes a sample of the points, with their true neighbors in the embedding, and estimates the
/// ranks of those from a second sample. Nothing if there are no values, or under 3 points.
[[nodiscard]] std::optional<double> trustworthiness(Backend& backend, const Originals& originals,
                                                    const Matrix& coordinates,
                                                    const TrustOptions& options, Monitor& monitor);

/// The distances between some points and some others.
struct DistanceSample {
  std::vector<Node> rows;
  std::vector<Node> cols;
  Matrix distances;
};

/// 1 - r^2 between the distances and those in the first 1, 2, ... coordinates (Tenenbaum, de Silva
/// and Langford 2000).
[[nodiscard]] std::vector<double> residual_variance(const DistanceSample& sample,
                                                    const Matrix& coordinates);

}  // namespace causalfold
