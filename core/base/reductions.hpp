// Folds in eight fixed lanes. The compiler can keep those in vectors, and the order of a sum is
// still the same on every processor.
#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "core/base/index.hpp"

namespace causalfold {

/// Combines `term(i)` for each i below `count`. Each lane starts at `neutral`.
template <class Term, class Combine>
double fold_lanes(Index count, const Term& term, double neutral, const Combine& combine) {
  constexpr int lanes = 8;
  std::array<double, lanes> parts{};
  parts.fill(neutral);
  Index i = 0;
  for (; i + lanes <= count; i += lanes) {
#pragma GCC unroll 1
    for (int lane = 0; lane < lanes; ++lane) parts[lane] = combine(parts[lane], term(i + lane));
  }
  double result = neutral;
  for (int lane = 0; i > 0 && lane < lanes; ++lane) result = combine(result, parts[lane]);
  for (; i < count; ++i) result = combine(result, term(i));
  return result;
}

template <class Term>
double sum_over(Index count, const Term& term) {
  return fold_lanes(count, term, 0, std::plus{});
}

template <class Term>
double largest_over(Index count, const Term& term, double at_least = 0) {
  return fold_lanes(count, term, at_least, [](double a, double b) { return a > b ? a : b; });
}

}  // namespace causalfold
