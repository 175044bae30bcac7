#include "core/causal/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/base/reductions.hpp"
#include "core/base/standardize.hpp"
#include "core/base/wording.hpp"

namespace causalfold {
namespace {

/// True if it warned.
bool check_counts(const Observations& data, const Variables& variables, const Demands& demands,
                  Monitor& monitor) {
  constexpr double largest_code = 9;
  double largest = 0;
  Index others = 0;
  for (const Node column : variables.columns) {
    for (Index i = 0; i < data.values.rows(); ++i) {
      const double value = data.values(i, column);
      largest = std::max(largest, value);
      if (is_gap(value) || (value >= 0 && value == std::floor(value))) continue;
      if (10 * ++others > std::ssize(variables.columns)) return false;
      break;
    }
  }
  if (largest == 0) return false;
  const bool are_codes = largest <= largest_code;
  monitor.warn(fmt::format(
      "the values look like {}raw counts, on which a Gaussian model finds many false edges; "
      "pass {}--normalize log-cpm and --min-expressed for counts, or {}",
      are_codes ? "categories or " : "",
      are_codes ? fmt::format("{} for categories, ", demands.for_levels) : "", demands.for_ranks));
  return true;
}

void check_tails(const Observations& data, const Matrix& rows, const Demands& demands, int threads,
                 Monitor& monitor) {
  constexpr double heavy_kurtosis = 10;  // The normal distribution's is 3.
  const auto samples = static_cast<double>(rows.cols());
  // For each variable: -1 for light tails, the sample that holds most of its variance, or `spread`.
  const Index spread = rows.cols();
  std::vector<Index> verdicts(rows.rows(), -1);
  parallel_for(threads, rows.rows(), rows_per_task(rows.cols()), [&](Index x) {
    const std::span<const double> values = rows.row(x);
    const auto square = [](double value) { return is_gap(value) ? 0 : value * value; };
    const double fourth_powers =
        sum_over(rows.cols(), [=](Index i) { return square(square(values[i])); });
    if (samples * fourth_powers < heavy_kurtosis) return;
    const auto largest = std::ranges::max_element(values, {}, square);
    verdicts[x] = square(*largest) > 0.5 ? largest - values.begin() : spread;
  });
  std::vector<Index> tally(spread + 1);
  std::erase(verdicts, -1);
  for (const Index verdict : verdicts) ++tally[verdict];
  const auto worst = std::max_element(tally.begin(), tally.end() - 1);
  if (2 * *worst > rows.rows()) {
    monitor.warn(fmt::format(
        "sample {} holds most of the variance of {}; if it is a row or column of names, pass "
        "--header yes or --row-names yes, and if it is a code for missing values, leave it out",
        data.row_number(worst - tally.begin()), format_count(*worst, "variable")));
  } else if (4 * std::ssize(verdicts) > rows.rows()) {
    monitor.warn(fmt::format(
        "{} of {} have heavy tails, as raw counts do, on which a Gaussian model finds many false "
        "edges; pass --normalize log-cpm and --min-expressed for counts, or {}",
        format_count(std::ssize(verdicts)), format_count(rows.rows(), "variable"),
        demands.for_ranks));
  }
}

/// A full test would take cubic time, so this tries each variable with its two strongest partners.
void check_definite(const Observations& data, const Variables& variables, Monitor& monitor) {
  constexpr double rounding = 0.02;  // Of a matrix printed to two decimals.
  const Matrix& r = variables.rows;
  for (Index x = 0; x < r.rows() && r.rows() >= 3; ++x) {
    const auto strongest_but = [&](Index other) {
      Index best = -1;
      for (Index k = 0; k < r.rows(); ++k) {
        if (k != x && k != other && (best < 0 || std::abs(r(x, k)) > std::abs(r(x, best))))
          best = k;
      }
      return best;
    };
    const Index y = strongest_but(x);
    const Index z = strongest_but(y);
    const double reach = std::sqrt((1 - r(x, y) * r(x, y)) * (1 - r(x, z) * r(x, z)));
    if (std::abs(r(y, z) - r(x, y) * r(x, z)) <= reach + rounding) continue;
    const auto name = [&](Index i) -> const std::string& {
      return data.names[variables.columns[i]];
    };
    monitor.warn(
        fmt::format("no data has the correlations that the matrix gives {}, {} and {}; "
                    "compute all of them from the same samples",
                    name(x), name(y), name(z)));
    return;
  }
}

}  // namespace

void check_assumptions(const Observations& data, const Variables& variables, const Demands& demands,
                       int threads, Monitor& monitor) {
  if (data.matrix_samples) {
    check_definite(data, variables, monitor);
  } else if (demands.is_gaussian && demands.scale == Scale::numbers &&
             !check_counts(data, variables, demands, monitor)) {
    check_tails(data, variables.rows, demands, threads, monitor);
  }
}

}  // namespace causalfold
