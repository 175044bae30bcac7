#include "core/base/standardize.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/reductions.hpp"

namespace causalfold {

double standardize(std::span<double> values) {
  const Index count = std::ssize(values);
  const double most = largest_over(count, [=](Index i) { return values[i]; }, values[0]);
  const double least = -largest_over(count, [=](Index i) { return -values[i]; }, -values[0]);
  const double size = std::max(-least, most);
  if (most - least <= 4 * std::numeric_limits<double>::epsilon() * size) return 0;

  // A power of two is an exact factor, and keeps the squares from underflow and overflow.
  const int exponent = std::max(std::ilogb(size), std::numeric_limits<double>::min_exponent);
  const double factor = std::ldexp(1.0, -exponent);
  const auto mean_of = [=](const auto& term) {
    return sum_over(count, term) / static_cast<double>(count);
  };
  const double mean = mean_of([=](Index i) { return values[i] *= factor; });
  // The second pass removes the rounding of the first, which matters under a large offset.
  const double rest = mean_of([=](Index i) { return values[i] -= mean; });
  const double length = std::sqrt(sum_over(count, [=](Index i) {
    values[i] -= rest;
    return values[i] * values[i];
  }));
  for (double& value : values) value /= length;
  return std::ldexp(length, exponent);
}

Spread spread_of(std::span<const FloatEntry> entries, Index count) {
  double mean = 0;
  for (const FloatEntry& entry : entries) mean += entry.value;
  mean /= static_cast<double>(count);
  double squares = static_cast<double>(count - std::ssize(entries)) * mean * mean;
  for (const FloatEntry& entry : entries) squares += (entry.value - mean) * (entry.value - mean);
  return {mean, squares};
}

}  // namespace causalfold
