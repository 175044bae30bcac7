#include "core/manifold/placement.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/input_rows.hpp"
#include "core/manifold/kernel_pca.hpp"
#include "core/manifold/near_rules.hpp"
#include "core/manifold/ppca.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

[[noreturn]] void refuse_part(std::string_view name) {
  throw InvalidInput(
      fmt::format("the model's part '{}' is missing, or does not fit the others", name));
}

bool is_whole_within(double value, Index least, Index most) {
  return value >= static_cast<double>(least) && value <= static_cast<double>(most) &&
         value == std::floor(value);
}

Matrix apply_rule(Backend& backend, const Placement& placement, const AnyPoints& points,
                  Monitor& monitor) {
  if (placement.rule == "projection") return project(backend, placement, points);
  if (!points.dense) throw InvalidInput("only a projection places sparse points");
  const int threads = backend.resources().threads;
  if (placement.rule == "ppca") return place_by_posterior(placement, *points.dense, threads);
  if (placement.rule == "kernel")
    return place_by_kernel(placement, *points.dense, threads, monitor);
  return place_by_neighbors(backend, placement, *points.dense, monitor);
}

}  // namespace

double Placement::number(std::string_view name) const {
  const auto found = numbers.find(name);
  if (found == numbers.end()) refuse_part(name);
  return found->second;
}

Index Placement::count(std::string_view name, Index least, Index most) const {
  if (!is_whole_within(number(name), least, most)) refuse_part(name);
  return static_cast<Index>(number(name));
}

const Matrix& Placement::array(std::string_view name, Index rows, Index cols) const {
  const auto found = arrays.find(name);
  const auto fits = [](Index size, Index wanted) { return wanted < 0 ? size > 0 : size == wanted; };
  if (found == arrays.end() || !fits(found->second.rows(), rows) ||
      !fits(found->second.cols(), cols))
    refuse_part(name);
  return found->second;
}

std::vector<Index> Placement::indices(std::string_view name, Index most, Index size) const {
  const std::span<const double> values = array(name, 1, size).row(0);
  if (!std::ranges::all_of(values, [&](double value) { return is_whole_within(value, 0, most); }))
    refuse_part(name);
  return {values.begin(), values.end()};
}

Matrix place(Backend& backend, const Placement& placement, const AnyPoints& points,
             Monitor& monitor) {
  monitor.begin_phase("placing");
  Matrix placed = apply_rule(backend, placement, points, monitor);
  for (Index i = 0; i < placed.rows(); ++i) {
    if (!std::ranges::all_of(placed.row(i), [](double value) { return std::isfinite(value); }))
      throw InvalidRow(
          i, " has a value that is missing, or too far from the model's data to be placed");
  }
  return placed;
}

Matrix Model::transform(Backend& backend, AnyPoints points, Monitor& monitor) const {
  Matrix placed;
  for (const Placement& stage : stages) {
    placed = place(backend, stage, points, monitor);
    points = {placed.view()};
  }
  return placed;
}

}  // namespace causalfold
