#pragma once

#include <optional>
#include <vector>

#include "core/backend/backend.hpp"
#include "core/manifold/lloyd.hpp"

namespace causalfold {

struct KMeansOptions {
  Index clusters = 2;
  std::optional<int>
      restarts;  ///< Searches, of which the best is kept. Unset: more if they are cheap.
  std::uint64_t seed = 0;

  /// @throws InvalidInput if an option is out of range for so many rows.
  void validate(Index rows) const;
};

/// Looks for the clusters with the least sum of squared distances from their means. They are
/// numbered from 0 by falling size. The search grows them by splits, and then trades merges for
/// splits while that gains. On large data it runs on a sample that favors far points and small
/// clusters. Lloyd's method on all rows ends it.
/// Cost: O(n k d) for each of a few passes.
/// @throws InvalidInput for bad options or data, or more clusters than distinct points.
[[nodiscard]] Partition kmeans(Backend& backend, const Matrix& data, const KMeansOptions& options,
                               Monitor& monitor);

/// The search itself, for finite points of moderate scale. It finds fewer clusters if there are
/// fewer distinct points.
[[nodiscard]] Partition search_partition(Backend& backend, const PointSet& points,
                                         const KMeansOptions& options, Monitor& monitor);

/// @throws InvalidInput if there are more clusters than distinct points.
void require_distinct_for(Index clusters, Index distinct);

}  // namespace causalfold
