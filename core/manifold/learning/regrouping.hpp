#pragma once

#include "core/backend/backend.hpp"
#include "core/base/random.hpp"
#include "core/manifold/lloyd.hpp"

namespace causalfold {

/// Finds new centers for Lloyd's method: it splits each cluster in two, and merges the halves. That
/// takes centers from where they gain least to where they gain most, however far, which Lloyd's
/// steps cannot do.
class Regrouping {
 public:
  Regrouping(Backend& backend, Random& random, Monitor& monitor)
      : backend_(&backend),
        random_(&random),
        monitor_(&monitor),
        rooms_(backend.resources().threads) {}

  /// No more than `target` of them. A cluster of equal points stays whole.
  [[nodiscard]] Matrix centers(const WeightedPoints& points, const Partition& partition,
                               Index target);

 private:
  Backend* backend_;
  Random* random_;
  Monitor* monitor_;
  std::vector<Matrix> rooms_;  ///< For each worker. Fresh pages would cost more than the work.
};

}  // namespace causalfold
