#include "core/causal/effects/strata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/causal/effects/regressors.hpp"

namespace causalfold {
namespace {

/// A sum that is 0 when its terms cancel up to rounding, so that rounding makes no paradox.
class CancelingSum {
 public:
  void add(double term) {
    sum_ += term;
    size_ += std::abs(term);
  }
  [[nodiscard]] double value() const { return std::abs(sum_) <= 1e-14 * size_ ? 0 : sum_; }

 private:
  double sum_ = 0;
  double size_ = 0;
};

/// The values of a variable without a cause, and with it.
using Potentials = std::array<Series, 2>;

double average_effect(const Series& counts, const Potentials& values) {
  CancelingSum sum;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (values[0][i] == values[1][i]) continue;
    sum.add(counts[i] * values[1][i]);
    sum.add(-counts[i] * values[0][i]);
  }
  return sum.value() / std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::vector<DistributionalEffect> distributional_effects(const Series& counts,
                                                         const Potentials& values) {
  std::map<double, double> losses;  // Of individuals at each value, through the cause.
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    losses[values[0][i]] += counts[i];
    losses[values[1][i]] -= counts[i];
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  std::vector<DistributionalEffect> effects;
  CancelingSum moved_above;
  for (const auto& [threshold, loss] : losses) {
    moved_above.add(loss);
    effects.push_back({threshold, moved_above.value() / total});
  }
  effects.pop_back();
  return effects;
}

/// A column, by its name in any case. Empty if there is none.
Series strata_column(const Observations& table, std::string_view name) {
  const auto found = std::ranges::find(table.names, name, lowercase);
  if (found == table.names.end()) return {};
  return Regressors(table, {}).column(static_cast<Node>(found - table.names.begin()));
}

void validate_strata(const Observations& table, const Series& counts,
                     const Potentials& surrogates) {
  for (Index i = 0; i < std::ssize(counts); ++i) {
    if (counts[i] < 0)
      throw InvalidInput(
          fmt::format("stratum {} has the negative count {}", table.row_number(i), counts[i]));
    for (const int arm : {0, 1}) {
      if (const double s = surrogates[arm][i]; s != 0 && s != 1)
        throw InvalidInput(
            fmt::format("s{} is 0 or 1, but stratum {} has {}", arm, table.row_number(i), s));
    }
  }
  if (std::ranges::max(counts) == 0) throw InvalidInput("every count is 0");
}

}  // namespace

bool StrataEffects::reverses_sign() const {
  const std::array effects{ace_t_s, ace_s_y, ace_t_y};
  const auto harms = std::ranges::count_if(effects, [](double effect) { return effect < 0; });
  const auto helps = std::ranges::count_if(effects, [](double effect) { return effect > 0; });
  return harms + helps == 3 && harms % 2 == 1;
}

StrataEffects strata_effects(const Observations& table) {
  const Series counts = strata_column(table, "count");
  const Potentials surrogates{strata_column(table, "s0"), strata_column(table, "s1")};
  const Potentials by_surrogate{strata_column(table, "y_s0"), strata_column(table, "y_s1")};
  Potentials by_treatment{strata_column(table, "y_t0"), strata_column(table, "y_t1")};
  const auto is_half = [](const Potentials& pair) { return pair[0].size() != pair[1].size(); };
  if (counts.empty() || surrogates[0].empty() || is_half(surrogates) || is_half(by_surrogate) ||
      is_half(by_treatment) || (by_surrogate[0].empty() && by_treatment[0].empty())) {
    throw InvalidInput(
        fmt::format("strata need the columns count, s0 and s1, with y_s0 and y_s1, or y_t0 and "
                    "y_t1, or all four; these are {}",
                    format_list(table.names)));
  }
  validate_strata(table, counts, surrogates);

  StrataEffects effects{.ace_t_s = average_effect(counts, surrogates),
                        .has_outcomes_by_treatment = !by_treatment[0].empty()};
  if (!by_surrogate[0].empty()) {
    effects.ace_s_y = average_effect(counts, by_surrogate);
    effects.dce_s_y = distributional_effects(counts, by_surrogate);
  }
  for (const int arm : {0, 1}) {
    for (std::size_t i = by_treatment[arm].size(); i < counts.size(); ++i)
      by_treatment[arm].push_back(by_surrogate[surrogates[arm][i] == 0 ? 0 : 1][i]);
  }
  effects.ace_t_y = average_effect(counts, by_treatment);
  effects.dce_t_y = distributional_effects(counts, by_treatment);
  for (const int s0 : {0, 1}) {
    for (const int s1 : {0, 1}) {
      Series members = counts;
      for (std::size_t i = 0; i < counts.size(); ++i) {
        if (surrogates[0][i] != s0 || surrogates[1][i] != s1) members[i] = 0;
      }
      effects.within[s0][s1] = average_effect(members, by_treatment);
    }
  }
  return effects;
}

}  // namespace causalfold
