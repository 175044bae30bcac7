#include "core/causal/false_discovery.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <numbers>
#include <utility>

namespace causalfold {

void set_q_values(std::span<EdgeStatistics> edges, Index hypotheses) {
  std::vector<std::pair<double, Index>> ranked(edges.size());
  for (Index i = 0; i < std::ssize(ranked); ++i) ranked[i] = {edges[i].p_value, i};
  std::ranges::sort(ranked);

  const auto count = static_cast<double>(hypotheses);
  const double harmonic_sum = boost::math::digamma(count + 1) + std::numbers::egamma;
  double least = 1;
  for (Index rank = std::ssize(ranked); rank > 0; --rank) {
    const auto [p_value, position] = ranked[rank - 1];
    least = std::min(least, p_value * count * harmonic_sum / static_cast<double>(rank));
    edges[position].q_value = least;
  }
}

}  // namespace causalfold
