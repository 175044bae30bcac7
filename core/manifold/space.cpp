#include "core/manifold/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/input_rows.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/reductions.hpp"
#include "core/base/standardize.hpp"
#include "core/manifold/repeats.hpp"

namespace causalfold {
namespace {

Matrix allocate_rows(Index rows, Index cols, const Resources& resources) {
  resources.require(bytes_of<double>(rows * cols), "a working copy of the points",
                    "keep fewer variables with --top-variable");
  return {rows, cols};
}

double power_of_two_near(double size) {
  constexpr int reach = 1000;
  return size > 0 ? std::ldexp(1.0, std::clamp(std::ilogb(size), -reach, reach)) : 1;
}

void require_finite(MatrixView values, Index i) {
  for (Index j = 0; j < values.cols(); ++j) {
    if (std::isfinite(values(i, j))) continue;
    throw InvalidInput(fmt::format("row {}, column {} is {}; every value must be finite", i + 1,
                                   j + 1, values(i, j)));
  }
}

/// Near the widest range of a column, but not so small that a value would overflow.
double unit_of(MatrixView values, int threads) {
  if (values.rows() == 0 || values.cols() == 0) throw InvalidInput("there are no points");
  if (values.rows() >= std::numeric_limits<Node>::max())
    throw InvalidInput("there are over 2^31 points");
  const Index chunk = std::max<Index>(16, rows_per_task(values.cols()));
  std::vector<double> sizes(ceil_divide(values.rows(), chunk));
  parallel_for(threads, std::ssize(sizes), 1, [&, values](Index task) {
    const MatrixView some =
        values.middle_rows(task * chunk, std::min(chunk, values.rows() - task * chunk));
    if (!is_finite_throughout(some, 1)) {
      for (Index i = 0; i < some.rows(); ++i) require_finite(values, task * chunk + i);
    }
    std::vector<double> ranges(some.cols());
    for (Index i = 0; i < some.rows(); ++i) {
      for (Index j = 0; j < some.cols(); ++j)
        ranges[j] = std::max(ranges[j], std::abs(some(i, j) / 2 - values(0, j) / 2));
    }
    sizes[task] = std::ranges::max(ranges);
  });
  const double offset =
      largest_over(values.cols(), [&](Index j) { return std::abs(values(0, j)); });
  return power_of_two_near(std::max(std::ranges::max(sizes), offset * 1e-250));
}

/// Beside a value that dwarfs the usual differences, their squares would underflow.
void require_one_scale(MatrixView values, double unit) {
  constexpr Index pairs = 31;
  std::vector<double> gaps;
  for (Index pair = 0; pair < pairs; ++pair) {
    const Index i = pair * (values.rows() - 1) / pairs;
    double gap = 0;
    for (Index j = 0; j < values.cols() && i + 1 < values.rows(); ++j)
      gap = std::max(gap, std::abs(values(i, j) - values(i + 1, j)));
    if (gap > 0) gaps.push_back(gap);
  }
  std::ranges::sort(gaps);
  if (gaps.empty() || gaps[gaps.size() / 2] / unit > 1e-130) return;
  for (Index i = 0; i < values.rows() * values.cols(); ++i) {
    const double value = values(i / values.cols(), i % values.cols());
    if (std::abs(value) < unit / 2) continue;
    throw InvalidRow(i / values.cols(),
                     fmt::format(", column {} is {}, beside which the other distances vanish; if "
                                 "it marks a missing value, write NA",
                                 i % values.cols() + 1, value));
  }
}

void make_unit_length(std::span<double> row, Metric metric, Index number) {
  if (metric == Metric::correlation) {
    if (standardize(row) > 0) return;
    throw InvalidRow(number, " is constant, so it has no correlation with any other");
  }
  // Dividing by the largest value gives exact multiples of a row the same bits.
  const double largest =
      std::abs(std::ranges::max(row, {}, [](double value) { return std::abs(value); }));
  if (largest == 0) throw InvalidRow(number, " is all zero, so it has no cosine with any other");
  for (double& value : row) value /= largest;
  const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& value : row) value /= length;
}

void symmetrize_distances(Matrix& rows, double unit, int threads) {
  constexpr double tolerance = 1e-5;  // For a matrix that was saved with few digits.
  if (rows.rows() != rows.cols()) {
    throw InvalidInput(fmt::format("a distance matrix is square, and this one is {} by {}",
                                   rows.rows(), rows.cols()));
  }
  parallel_for(threads, rows.rows(), 64, [&](Index i) {
    for (Index j = 0; j <= i; ++j) {
      const double mirror = i == j ? 0 : rows(j, i);
      if (rows(i, j) < -tolerance || std::abs(rows(i, j) - mirror) > tolerance) {
        throw InvalidInput(
            fmt::format("row {}, column {} is {}; a distance matrix is symmetric, "
                        "not negative, and 0 on its diagonal",
                        i + 1, j + 1, rows(i, j) * unit));
      }
      rows(j, i) = rows(i, j) = i == j ? 0 : std::max(0.0, (rows(i, j) + mirror) / 2);
    }
  });
}

}  // namespace

double unit_of_points(MatrixView values, int threads) {
  const double unit = unit_of(values, threads);
  require_one_scale(values, unit);
  return unit;
}

Space::Space(MatrixView values, Metric metric, const Resources& resources,
             std::optional<double> unit)
    : metric_(metric) {
  const bool is_angular = metric == Metric::cosine || metric == Metric::correlation;
  const double own_unit =
      (is_angular || unit ? unit_of : unit_of_points)(values, resources.threads);
  unit_ = is_angular ? 1 : unit.value_or(own_unit);
  rows_ = allocate_rows(values.rows(), values.cols(), resources);
  const double factor = 1 / unit_;
  parallel_for(resources.threads, values.rows(), rows_per_task(values.cols()), [&](Index i) {
    const std::span<double> row = rows_.row(i);
    for (Index j = 0; j < values.cols(); ++j) row[j] = values(i, j) * factor;
    if (is_angular) make_unit_length(row, metric, i);
  });
  if (metric == Metric::precomputed) symmetrize_distances(rows_, unit_, resources.threads);
}

Space::Space(Index size, double longest_edge)
    : Space(Matrix(size, 0), Metric::precomputed, power_of_two_near(longest_edge)) {}

double Space::distance_of(double reduced) const {
  if (metric_ == Metric::euclidean) return std::sqrt(reduced);
  return metric_ == Metric::cosine || metric_ == Metric::correlation ? reduced / 2 : reduced;
}

double Space::reduced_limit(double distance) const {
  double limit = metric_ == Metric::euclidean ? distance * distance : distance / distance_of(1);
  while (std::isfinite(limit) && distance_of(std::nextafter(limit, INFINITY)) <= distance)
    limit = std::nextafter(limit, INFINITY);
  return limit;
}

Space Space::select(std::span<const Node> points, const Resources& resources) const {
  if (has_coordinates() || !has_distances())
    return {select_rows(this->points(), points, resources), metric_, unit_};
  Matrix rows = allocate_rows(std::ssize(points), std::ssize(points), resources);
  parallel_for(resources.threads, rows.rows(), rows_per_task(rows.cols()), [&](Index i) {
    for (Index j = 0; j < rows.cols(); ++j) rows(i, j) = rows_(points[i], points[j]);
  });
  return {std::move(rows), metric_, unit_};
}

void Space::shift(std::span<const double> new_origin) {
  for (Index i = 0; i < size(); ++i)
    std::ranges::transform(rows_.row(i), new_origin, rows_.row(i).begin(), std::minus{});
}

Matrix select_rows(const PointSet& points, std::span<const Node> rows, const Resources& resources) {
  Matrix selected = allocate_rows(std::ssize(rows), points.dims, resources);
  parallel_for(resources.threads, selected.rows(), rows_per_task(points.dims), [&](Index i) {
    std::copy_n(points.row(rows[i]), points.dims, selected.row(i).data());
  });
  return selected;
}

Ragged<Node> DistinctPoints::rows_of_points() const {
  std::vector<Index> counts(first_rows.size());
  for (const Node point : point_of_row) ++counts[point];
  Ragged<Node> rows(counts);
  for (auto row = static_cast<Node>(point_of_row.size()); row-- > 0;) {
    const Node point = point_of_row[row];
    rows.row(point)[--counts[point]] = row;
  }
  return rows;
}

DistinctPoints distinct_points(Space space, const Resources& resources) {
  const Index count = space.size();
  if (!space.has_distances()) return {std::move(space), all_nodes(count), all_nodes(count)};
  auto [first_rows, point_of_row] = find_repeats(space.rows().view(), resources.threads);
  if (std::ssize(first_rows) < count) space = space.select(first_rows, resources);
  return {std::move(space), std::move(first_rows), std::move(point_of_row)};
}

}  // namespace causalfold
