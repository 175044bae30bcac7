#include "core/causal/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/reductions.hpp"
#include "core/base/standardize.hpp"
#include "core/base/wording.hpp"
#include "core/graph/named_graph.hpp"

namespace causalfold {
namespace {

/// What becomes of each variable, by its rank among the names.
struct Fate {
  bool constant = false;
  Node original = -1;  ///< The rank of the variable that it duplicates.
  bool negated = false;
  double log_deviation = 0;

  [[nodiscard]] bool is_kept() const { return !constant && original < 0; }
};

bool is_perfect(double correlation) { return 1 - correlation * correlation <= min_variance; }

std::vector<Node> checked_name_order(const Observations& data) {
  if (std::ssize(data.names) != data.values.cols()) {
    throw InvalidInput(fmt::format("there are {} for {}",
                                   format_count(std::ssize(data.names), "name"),
                                   format_count(data.values.cols(), "column")));
  }
  std::vector<Node> order = order_by_name(data.names);
  const auto repeat = std::ranges::adjacent_find(
      order, [&](Node a, Node b) { return data.names[a] == data.names[b]; });
  if (repeat != order.end())
    throw InvalidInput(fmt::format("two columns are named {}", data.names[*repeat]));
  return order;
}

double finite_value(const Observations& data, Index row, Index column) {
  const double value = data.values(row, column);
  if (std::isfinite(value) || (data.allows_gaps && is_gap(value))) return value;
  throw InvalidInput(fmt::format("row {} of column {} is {}; every value must be finite", row + 1,
                                 data.names[column], value));
}

Fate put_on_scale(std::span<double> row, const Demands& demands, const Observations& data,
                  Index column) {
  Fate fate{.constant = true,
            .log_deviation = -std::log(data.sample_count() - data.covariate_count()) / 2};
  if (demands.scale == Scale::levels) {
    on_observed(row, [&](std::span<double> values) {
      const Index levels = replace_by_levels(values, CategoryView::most_levels);
      fate.constant = levels <= 1;
      if (levels <= CategoryView::most_levels) return;
      throw InvalidInput(
          fmt::format("{} has over {} different values, too many for categories; group them, "
                      "--drop it, or pass {}",
                      data.names[column], CategoryView::most_levels, demands.for_ranks));
    });
    return fate;
  }
  if (demands.scale == Scale::ranks) on_observed(row, replace_by_ranks);
  const auto center = [&](std::span<double> values) {
    const double length = standardize(values);
    fate.constant = length == 0;
    fate.log_deviation += std::log(length);
  };
  on_observed(row, center);
  if (fate.constant || data.covariates == nullptr) return fate;
  data.covariates->regress_out(row);
  on_observed(row, center);
  return fate;
}

Matrix scaled_samples(const Observations& data, const Demands& demands, std::span<const Node> order,
                      int threads, std::span<Fate> fates) {
  Matrix rows(data.values.cols(), data.values.rows());
  const std::vector<Node> ranks = inverse_of(order);
  // Adjacent columns share the cache lines of a table that is stored by rows.
  const Index width = std::clamp<Index>(ceil_divide(rows.rows(), threads), 1, 8);
  parallel_for(threads, ceil_divide(rows.rows(), width), 1, [&](Index task) {
    const Index end = std::min(rows.rows(), (task + 1) * width);
    for (Index first = 0; first < rows.cols(); first += 128) {
      const MatrixView some =
          data.values.middle_rows(first, std::min<Index>(128, rows.cols() - first));
      for (Index column = task * width; column < end; ++column) {
        double* out = &rows(ranks[column], first);
        for (Index i = 0; i < some.rows(); ++i) out[i] = some(i, column);
      }
    }
    for (Index column = task * width; column < end; ++column) {
      const std::span<double> row = rows.row(ranks[column]);
      if (!is_finite_throughout(rows.view().middle_rows(ranks[column], 1), 1)) {
        for (Index i = 0; i < rows.cols(); ++i) finite_value(data, i, column);
      }
      fates[ranks[column]] = put_on_scale(row, demands, data, column);
    }
  });
  return rows;
}

/// Levels are numbered as they appear, so a renamed copy has the same bytes.
void find_duplicate_levels(const Matrix& rows, std::span<Fate> fates) {
  std::unordered_map<std::string_view, Node> originals;
  for (Node i = 0; i < rows.rows(); ++i) {
    const std::string_view bytes(reinterpret_cast<const char*>(rows.row(i).data()),
                                 rows.row(i).size_bytes());
    const auto [entry, is_new] = originals.emplace(bytes, i);
    if (!is_new && !fates[i].constant) fates[i].original = entry->second;
  }
}

/// Perfectly correlated rows are, up to sign, within sqrt(min_variance) of each other, and so are
/// their projections on any direction. Only rows with close projections are compared.
void find_duplicate_samples(const Matrix& rows, int threads, std::span<Fate> fates) {
  constexpr int direction_count = 3;
  const double reach = 1.1 * std::sqrt(min_variance);
  const auto dot = [](std::span<const double> a, std::span<const double> b) {
    return sum_over(std::ssize(a), [=](Index i) { return is_gap(a[i] * b[i]) ? 0 : a[i] * b[i]; });
  };
  Matrix directions(direction_count, rows.cols());
  parallel_for(threads, direction_count, 1, [&](Index k) {
    std::minstd_rand random(1 + (k << 20));  // Any directions give the same result.
    std::ranges::generate(directions.row(k), std::ref(random));
    standardize(directions.row(k));
  });
  std::vector<std::array<double, direction_count>> shadows(rows.rows());
  parallel_for(threads, rows.rows(), rows_per_task(rows.cols()), [&](Index i) {
    for (int k = 0; k < direction_count; ++k)
      shadows[i][k] = std::abs(dot(rows.row(i), directions.row(k)));
  });

  std::multimap<double, Node> kept;
  for (Node i = 0; i < rows.rows(); ++i) {
    if (fates[i].constant) continue;
    for (auto near = kept.lower_bound(shadows[i][0] - reach);
         near != kept.end() && near->first <= shadows[i][0] + reach; ++near) {
      const Node j = near->second;
      const auto close = [&](double a, double b) { return std::abs(a - b) <= reach; };
      if (!std::ranges::equal(shadows[i], shadows[j], close)) continue;
      const double correlation = dot(rows.row(i), rows.row(j));
      if (is_perfect(correlation) && (fates[i].is_kept() || j < fates[i].original)) {
        fates[i].original = j;
        fates[i].negated = correlation < 0;
      }
    }
    if (fates[i].is_kept()) kept.emplace(shadows[i][0], i);
  }
}

Matrix normalized_matrix(const Observations& data, std::span<const Node> order, int threads,
                         std::span<Fate> fates) {
  constexpr double tolerance = 1e-5;  // For a matrix that was saved with few digits.
  const Index count = data.values.cols();
  if (data.values.rows() != count) {
    throw InvalidInput(fmt::format("a correlation matrix is square, and this one is {} by {}",
                                   data.values.rows(), count));
  }
  std::vector<double> scales(count);
  for (Index i = 0; i < count; ++i) {
    const double variance = finite_value(data, order[i], order[i]);
    if (variance < 0) {
      throw InvalidInput(
          fmt::format("the matrix gives {} the variance {}", data.names[order[i]], variance));
    }
    fates[i] = {.constant = variance == 0, .log_deviation = std::log(variance) / 2};
    scales[i] = variance == 0 ? 0 : 1 / std::sqrt(variance);
  }
  Matrix rows(count, count);
  parallel_for(threads, count, rows_per_task(count), [&](Index i) {
    for (Index j = 0; j < count; ++j) {
      const double scale = scales[i] * scales[j];
      const double forward = finite_value(data, order[i], order[j]) * scale;
      const double backward = finite_value(data, order[j], order[i]) * scale;
      if (std::abs(forward - backward) > tolerance || std::abs(forward) > 1 + tolerance) {
        throw InvalidInput(
            fmt::format("the matrix gives {} and {} the correlations {:.6g} and {:.6g}; they must "
                        "be equal, and "
                        "between -1 and 1",
                        data.names[order[i]], data.names[order[j]], forward, backward));
      }
      rows(i, j) = std::clamp((forward + backward) / 2, -1.0, 1.0);
    }
  });
  return rows;
}

void find_duplicates_in_matrix(const Matrix& rows, std::span<Fate> fates) {
  for (Node i = 0; i < rows.rows(); ++i) {
    for (Node j = 0; j < i && fates[i].is_kept(); ++j) {
      if (!is_perfect(rows(i, j)) || !fates[j].is_kept()) continue;
      fates[i].original = j;
      fates[i].negated = rows(i, j) < 0;
    }
  }
}

/// Moves the kept rows up, and in a matrix the kept columns left.
void keep_variables(Matrix& rows, bool is_matrix, std::span<const Node> kept) {
  const Index count = std::ssize(kept);
  if (count == rows.rows()) return;
  const Index cols = is_matrix ? count : rows.cols();
  double* out = rows.data();
  for (const Node i : kept) {
    for (Index j = 0; j < cols; ++j) *out++ = rows(i, is_matrix ? kept[j] : j);
  }
  rows.shrink_to(count, cols);
}

}  // namespace

Variables prepare_variables(const Observations& data, const Demands& demands, int threads,
                            Monitor& monitor) {
  const std::vector<Node> order = checked_name_order(data);
  const bool is_matrix = data.matrix_samples.has_value();
  std::vector<Fate> fates(order.size());
  Variables variables;
  if (is_matrix) {
    variables.rows = normalized_matrix(data, order, threads, fates);
    find_duplicates_in_matrix(variables.rows, fates);
  } else {
    variables.rows = scaled_samples(data, demands, order, threads, fates);
    demands.scale == Scale::levels ? find_duplicate_levels(variables.rows, fates)
                                   : find_duplicate_samples(variables.rows, threads, fates);
  }

  if (demands.knowledge != nullptr) {
    const std::vector<Node> ranks = inverse_of(order);
    for (const auto& [from, to] : demands.knowledge->required)
      fates[ranks[from]].original = fates[ranks[to]].original = -1;
  }

  std::vector<Node> kept;
  std::vector<std::string> constants;
  std::vector<std::string> copies;
  for (Node rank = 0; rank < std::ssize(order); ++rank) {
    const Fate& fate = fates[rank];
    const Node column = order[rank];
    if (fate.is_kept()) {
      kept.push_back(rank);
      variables.columns.push_back(column);
      variables.log_deviations.push_back(fate.log_deviation);
    } else if (fate.constant) {
      constants.push_back(data.names[column]);
    } else {
      variables.duplicates.push_back({column, order[fate.original], fate.negated});
      copies.push_back(
          fmt::format("{} (with {})", data.names[column], data.names[order[fate.original]]));
    }
  }
  keep_variables(variables.rows, is_matrix, kept);
  if (!constants.empty()) {
    monitor.warn(fmt::format("constant{}, and so left without edges: {}",
                             data.covariates != nullptr ? " given the covariates" : "",
                             format_list(constants)));
  }
  if (!copies.empty()) {
    monitor.warn(
        fmt::format("perfectly correlated with another column, and so joined to that one alone: {}",
                    format_list(copies)));
  }
  return variables;
}

}  // namespace causalfold
