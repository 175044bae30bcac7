// Searches in many dimensions filter on 16-bit copies of the points, whose products are exact and
// twice as quick as float32's. Rounding moves a point by a known amount, and drawing an outlier in
// brings no two points further apart, so the copies give a true lower bound on each distance.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/large_array.hpp"
#include "core/kernels/distance.hpp"

namespace causalfold::cpu {

/// Maps the bulk of some points onto the integers that the sums can take.
struct CoarseFrame {
  Norm norm;
  std::vector<double> center;
  double scale = 1;

  CoarseFrame(Norm kind, const PointSet& points);
};

class CoarsePoints {
 public:
  /// Points in a panel, which holds a pair of coordinates of each, then their next pair, and so on.
  static constexpr Index panel_width = 32;

  CoarsePoints(const CoarseFrame& frame, const PointSet& points, bool with_panels, int threads);

  [[nodiscard]] Index pairs() const { return pairs_; }
  [[nodiscard]] const std::int16_t* row(Index i) const { return rows_.data() + 2 * i * pairs_; }

  /// The pairs of point i are 2 * `panel_width` apart.
  [[nodiscard]] const std::int16_t* in_panel(Index i) const {
    return panels_.data() + panel_offset(i);
  }
  [[nodiscard]] const std::int32_t* squared_lengths() const { return squared_lengths_.data(); }

  [[nodiscard]] bool is_drawn_in(Index i) const { return drawn_in_[i] != 0; }

  /// The furthest that rounding has moved a point.
  [[nodiscard]] double error() const { return error_; }

 private:
  [[nodiscard]] Index panel_offset(Index i) const {
    return 2 * (i / panel_width * panel_width * pairs_ + i % panel_width);
  }

  Index pairs_;
  LargeArray<std::int16_t> rows_;
  LargeArray<std::int16_t> panels_;
  LargeArray<std::int32_t> squared_lengths_;
  std::vector<std::uint8_t> drawn_in_;
  double error_ = 0;
};

}  // namespace causalfold::cpu
