#pragma once

#include <span>
#include <vector>

#include "core/base/matrix.hpp"
#include "core/base/monitor.hpp"
#include "core/base/resources.hpp"
#include "core/kernels/distance.hpp"

namespace causalfold {

struct WeightedPoints : PointSet {
  std::span<const double> weights;  ///< Empty if all are 1.

  [[nodiscard]] double weight(Index i) const { return weights.empty() ? 1 : weights[i]; }
};

struct Partition {
  Matrix means;
  std::vector<Node> cluster_of;
  double inertia = 0;  ///< The weighted sum of the squared distances from the means.
  int steps = 0;
};

struct LloydOptions {
  int most_steps;
  double tolerance = 0;  ///< Stop once a step gains no more than this share of the inertia.
};

/// Lloyd's method: in each step the points go to their nearest centers, and these to their means.
/// Clusters that end up empty are left out, and the others are numbered anew.
/// Cost: O(n k d) for the first step. Bounds spare the later ones most of that.
[[nodiscard]] Partition lloyd(const WeightedPoints& points, const Matrix& centers,
                              const LloydOptions& options, const Resources& resources,
                              Monitor& monitor);

[[nodiscard]] inline double squared_distance(const double* a, const double* b, Index dims) {
  return reduced_distance<Norm::euclidean>(a, b, dims);
}

}  // namespace causalfold
