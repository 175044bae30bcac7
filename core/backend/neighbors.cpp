#include "core/backend/neighbors.hpp"

#include <algorithm>

namespace causalfold {

std::vector<const double*> spread_sample(const PointSet& points, Index size) {
  std::vector<const double*> sample(std::min(points.count, size));
  for (Index i = 0; i < std::ssize(sample); ++i)
    sample[i] = points.row(i * points.count / std::ssize(sample));
  return sample;
}

std::vector<double> typical_center(const PointSet& points) {
  constexpr Index most_values = 8192;
  const std::vector<const double*> sample =
      spread_sample(points, std::clamp<Index>(most_values / points.dims, 15, 255));
  std::vector<double> values(sample.size());
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::vector<double> center(points.dims);
  for (Index j = 0; j < points.dims; ++j) {
    std::ranges::transform(sample, values.begin(), [j](const double* point) { return point[j]; });
    std::ranges::nth_element(values, middle);
    center[j] = *middle;
  }
  return center;
}

}  // namespace causalfold
