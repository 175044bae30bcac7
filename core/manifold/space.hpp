#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "core/base/matrix.hpp"
#include "core/base/ragged.hpp"
#include "core/base/resources.hpp"
#include "core/kernels/distance.hpp"

namespace causalfold {

enum class Metric : std::uint8_t {
  euclidean,
  cosine,       ///< 1 - the cosine of the angle between two rows.
  correlation,  ///< 1 - their correlation.
  manhattan,
  precomputed,  ///< The data is the matrix of distances.
};

[[nodiscard]] inline Norm norm_of(Metric metric) {
  return metric == Metric::manhattan ? Norm::manhattan : Norm::euclidean;
}

[[nodiscard]] inline PointSet points_of(const Matrix& rows) {
  return {rows.data(), rows.rows(), rows.cols()};
}

/// The unit of the `Space` of some points. @throws InvalidInput as that does.
[[nodiscard]] double unit_of_points(MatrixView values, int threads);

/// Points with their metric, scaled by a power of two so that no square underflows or overflows.
/// Distances are in that scale until they are multiplied by `unit()`.
class Space {
 public:
  /// @throws InvalidInput for a value that is not finite, or rows that the metric cannot take.
  /// With a `unit`, it is that of another space, in which these points are to be placed.
  Space(MatrixView values, Metric metric, const Resources& resources,
        std::optional<double> unit = {});

  /// Points of which only a neighbor graph is known, whose longest edge is given.
  Space(Index size, double longest_edge);

  [[nodiscard]] Index size() const { return rows_.rows(); }
  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] bool has_distances() const { return rows_.cols() > 0; }
  [[nodiscard]] bool has_coordinates() const { return metric_ != Metric::precomputed; }
  [[nodiscard]] const Matrix& rows() const { return rows_; }
  [[nodiscard]] PointSet points() const { return points_of(rows_); }
  [[nodiscard]] Norm norm() const { return norm_of(metric_); }

  /// Sorts as the distance does, and is what searches compare.
  [[nodiscard]] double reduced(Index i, Index j) const {
    if (!has_coordinates()) return rows_(i, j);
    const PointSet all = points();
    return norm() == Norm::manhattan
               ? reduced_distance<Norm::manhattan>(all.row(i), all.row(j), all.dims)
               : reduced_distance<Norm::euclidean>(all.row(i), all.row(j), all.dims);
  }
  [[nodiscard]] double distance_of(double reduced) const;

  /// The largest reduced distance whose distance is at most this.
  [[nodiscard]] double reduced_limit(double distance) const;

  /// Some of the points, in the given order.
  [[nodiscard]] Space select(std::span<const Node> points, const Resources& resources) const;

  void shift(std::span<const double> new_origin);

  [[nodiscard]] Matrix take_rows() && { return std::move(rows_); }

 private:
  Space(Matrix rows, Metric metric, double unit)
      : rows_(std::move(rows)), metric_(metric), unit_(unit) {}

  Matrix rows_;
  Metric metric_;
  double unit_ = 1;
};

[[nodiscard]] Matrix select_rows(const PointSet& points, std::span<const Node> rows,
                                 const Resources& resources);

/// A space without its repeated points. Each keeps the place of its first row.
struct DistinctPoints {
  Space space;
  std::vector<Node> first_rows;
  std::vector<Node> point_of_row;

  [[nodiscard]] Ragged<Node> rows_of_points() const;
};

[[nodiscard]] DistinctPoints distinct_points(Space space, const Resources& resources);

}  // namespace causalfold
