#include "cpu/coarse_points.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/backend/neighbors.hpp"
#include "core/base/parallel.hpp"
#include "core/base/reductions.hpp"

namespace causalfold::cpu {
namespace {

/// Two points this long, once rounded, have a squared distance that fits 31 bits.
double longest(Index dims) { return 23'000 - std::sqrt(static_cast<double>(dims)) / 2; }

struct Rounding {
  double error;  ///< The distance from the exact point, once that is drawn in.
  bool is_drawn_in;
};

template <Norm Kind>
Rounding round_point(const CoarseFrame& frame, const double* point, std::int16_t* rounded) {
  const Index dims = std::ssize(frame.center);
  const double* center = frame.center.data();
  double scale = frame.scale;
  bool is_drawn_in = false;
  // Under the Manhattan norm, differences must fit 16 bits and their sum 31.
  const double largest = std::min(16'000.0, std::floor(1e9 / static_cast<double>(dims)));
  if (Kind == Norm::euclidean) {
    const double most = longest(dims) / std::sqrt(reduced_distance<Kind>(point, center, dims));
    is_drawn_in = most < scale;
    scale = std::min(scale, most);
  } else {
    is_drawn_in =
        largest_over(dims, [=](Index i) { return std::abs(point[i] - center[i]); }) * scale >
        largest;
  }
  const double error = sum_over(dims, [=](Index i) {
    constexpr double rounder = 0x1.8p52;  // Adding it leaves no bits for a fraction.
    double exact = (point[i] - center[i]) * scale;
    if (Kind == Norm::manhattan) exact = std::min(std::max(exact, -largest), largest);
    const double whole = exact + rounder - rounder;
    rounded[i] = static_cast<std::int16_t>(whole);
    return distance_term<Kind>(exact - whole);
  });
  return {Kind == Norm::euclidean ? std::sqrt(error) : error, is_drawn_in};
}

}  // namespace

CoarseFrame::CoarseFrame(Norm kind, const PointSet& points)
    : norm(kind), center(typical_center(points)) {
  std::vector<double> lengths;
  for (const double* point : spread_sample(points)) {
    lengths.push_back(
        std::sqrt(reduced_distance<Norm::euclidean>(point, center.data(), points.dims)));
  }
  std::ranges::sort(lengths);
  const double radius = std::min(1.25 * lengths.back(), 4 * lengths[lengths.size() * 19 / 20]);
  if (radius > 0) scale = longest(points.dims) / radius;
}

CoarsePoints::CoarsePoints(const CoarseFrame& frame, const PointSet& points, bool with_panels,
                           int threads)
    : pairs_(ceil_divide(points.dims, 2)),
      rows_(2 * pairs_ * points.count),
      panels_(with_panels ? 2 * pairs_ * round_up(points.count, panel_width) : 0),
      squared_lengths_(round_up(points.count, panel_width)),
      drawn_in_(points.count) {
  const Index chunk = round_up(rows_per_task(points.dims + 8), panel_width);
  const auto round =
      frame.norm == Norm::euclidean ? round_point<Norm::euclidean> : round_point<Norm::manhattan>;
  std::vector<double> errors(ceil_divide(points.count, chunk));
  parallel_for(threads, std::ssize(errors), 1, [&](Index task) {
    double error = 0;
    for (Index i = task * chunk; i < std::min(points.count, (task + 1) * chunk); ++i) {
      std::int16_t* values = rows_.data() + 2 * i * pairs_;
      const Rounding rounding = round(frame, points.row(i), values);
      error = std::max(error, rounding.error);
      drawn_in_[i] = static_cast<std::uint8_t>(rounding.is_drawn_in);
      if (frame.norm == Norm::euclidean) {
        std::int32_t sum = 0;
        for (Index j = 0; j < points.dims; ++j) sum += values[j] * values[j];
        squared_lengths_[i] = sum;
      }
      if (!with_panels) continue;
      std::int16_t* panel = panels_.data() + panel_offset(i);
      for (Index pair = 0; pair < pairs_; ++pair)
        std::memcpy(panel + 2 * panel_width * pair, values + 2 * pair, 2 * sizeof *values);
    }
    errors[task] = error;
  });
  for (const double error : errors) error_ = std::max(error_, error);
}

}  // namespace causalfold::cpu
