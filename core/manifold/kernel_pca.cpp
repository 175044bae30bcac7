#include "core/manifold/kernel_pca.hpp"

#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/backend/host_step.hpp"
#include "core/base/parallel.hpp"
#include "core/base/require.hpp"
#include "core/manifold/pca.hpp"

namespace causalfold {
namespace {

double squared_length(std::span<const double> row) {
  return std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
}

/// Squared distances in the kernel's space, over `scale`, to some points.
class KernelDistances {
 public:
  KernelDistances(const Placement& placement, const Matrix& points)
      : gamma_(placement.number("gamma")),
        coef0_(placement.number("coef0")),
        degree_(placement.count("degree", 0, 100)),
        factor_(1 / placement.number("scale")),
        columns_(points.view().transposed()) {
    for (Index i = 0; i < points.rows(); ++i) own_.push_back(own_term(points.row(i)));
  }

  /// Shows them for each of some rows, in parallel.
  void from(const Matrix& rows, int threads, Monitor& monitor, const RowVisitor& visit) const {
    const Index chunk = std::clamp<Index>((Index{1} << 18) / std::ssize(own_) / 6 * 6, 6, 96);
    std::vector<Matrix> blocks(threads);
    parallel_tasks(threads, ceil_divide(rows.rows(), chunk), [&](Index task, int worker) {
      monitor.throw_if_stopped();
      Matrix& block = blocks[worker];
      if (block.rows() == 0) block = Matrix(chunk, std::ssize(own_));
      const Index count = std::min(chunk, rows.rows() - task * chunk);
      columns_.multiply(rows.view().middle_rows(task * chunk, count), block.data());
      for (Index i = 0; i < count; ++i) {
        from_products(own_term(rows.row(task * chunk + i)), block.row(i));
        visit(task * chunk + i, block.row(i));
      }
      monitor.advance(static_cast<double>(count));
    });
  }

 private:
  [[nodiscard]] double power(double product) const {
    double value = 1;
    for (Index i = 0; i < degree_; ++i) value *= gamma_ * product + coef0_;
    return value;
  }

  [[nodiscard]] double own_term(std::span<const double> row) const {
    return degree_ == 0 ? squared_length(row) : power(squared_length(row));
  }

  void from_products(double own, std::span<double> values) const {
    if (degree_ > 0) {
      for (std::size_t j = 0; j < values.size(); ++j)
        values[j] = factor_ * std::max(0.0, own + own_[j] - 2 * power(values[j]));
      return;
    }
    const double gamma = gamma_;
    const double factor = 2 * factor_;
    for (std::size_t j = 0; j < values.size(); ++j)
      values[j] = gamma * std::max(0.0, own + own_[j] - 2 * values[j]);
    decay_each(values);
    for (double& value : values) value = factor * (1 - value);
  }

  double gamma_;
  double coef0_;
  Index degree_;  ///< 0 stands for the Gaussian kernel.
  double factor_;
  RightFactor columns_;
  std::vector<double> own_;
};

void validate(const KernelPcaOptions& options, Index points) {
  options.scaling.validate(points);
  if (options.gamma) require_option(*options.gamma > 0, "--gamma must be above 0", *options.gamma);
  require_option(options.degree >= 1 && options.degree <= 100, "--degree must be from 1 to 100",
                 options.degree);
  require_option(options.coef0 >= 0 && std::isfinite(options.coef0), "--coef0 must be at least 0",
                 options.coef0);
}

/// Moves the points to where the kernel needs them, and describes it.
Placement set_up_kernel(Space& space, const KernelPcaOptions& options) {
  const bool is_gaussian = options.kernel == Kernel::gaussian;
  const std::vector<double> center =
      is_gaussian ? typical_center(space.points()) : std::vector<double>(space.points().dims);
  space.shift(center);
  std::vector<double> squares(space.size());
  for (Index i = 0; i < space.size(); ++i) squares[i] = squared_length(space.rows().row(i));
  std::erase(squares, 0);
  if (squares.empty()) throw InvalidInput("all rows are the same");
  std::ranges::nth_element(squares, squares.begin() + std::ssize(squares) / 2);
  const double typical = squares[squares.size() / 2];
  const double gamma = options.gamma ? *options.gamma * space.unit() * space.unit()
                                     : (is_gaussian ? 0.5 : 1) / typical;
  // The squares are held as floats, so they are scaled to about 1.
  const double scale =
      is_gaussian ? std::min(1.0, gamma * typical)
                  : std::pow(gamma * std::ranges::max(squares) + options.coef0, options.degree);
  require_option(gamma * typical > 1e-9 && std::isnormal(scale) && std::isfinite(gamma),
                 "--gamma must be near 1 over a squared distance of this data",
                 options.gamma.value_or(0));
  Placement placement{"kernel",
                      {{"unit", space.unit()},
                       {"gamma", gamma},
                       {"coef0", options.coef0},
                       {"degree", is_gaussian ? 0 : options.degree},
                       {"scale", scale}}};
  placement.set_row("center", center);
  return placement;
}

}  // namespace

Matrix place_by_kernel(const Placement& placement, MatrixView points, int threads,
                       Monitor& monitor) {
  const Matrix& fitted = placement.array("points", -1, points.cols());
  const Matrix& weights = placement.array("weights", fitted.rows());
  const Matrix& offset = placement.array("offset", 1, weights.cols());
  Space space(points, Metric::euclidean, {.threads = threads}, placement.number("unit"));
  space.shift(placement.array("center", 1, points.cols()).row(0));
  const RightFactor right(weights.view());
  Matrix placed(points.rows(), weights.cols());
  KernelDistances(placement, fitted)
      .from(space.rows(), threads, monitor, [&](Index i, std::span<const double> squares) {
        right.multiply({squares.data(), 1, fitted.rows(), 0, 1}, placed.row(i).data());
        std::ranges::transform(placed.row(i), offset.row(0), placed.row(i).begin(), std::plus{});
      });
  return placed;
}

Embedding kernel_pca(Backend& backend, MatrixView data, const KernelPcaOptions& options,
                     Monitor& monitor) {
  validate(options, data.rows());
  if (options.kernel == Kernel::linear)
    return mds(backend, data, {.scaling = options.scaling, .seed = options.seed}, monitor);
  const Resources& resources = backend.resources();
  monitor.begin_phase("preparing");
  Space space(data, Metric::euclidean, resources);
  warn_of_host_step(backend, "computing the kernel", monitor);
  Placement placement = set_up_kernel(space, options);
  const DistanceRows squares = [&](std::span<const Node> sources, const RowVisitor& visit) {
    const Matrix& rows = placement.arrays["points"] =
        select_rows(space.points(), sources, resources);
    KernelDistances(placement, space.rows()).from(rows, resources.threads, monitor, visit);
  };
  ScalingOptions scaling = options.scaling;
  scaling.takes_squares = true;
  scaling.usual_landmarks = 500;
  scaling.spare_dims = 16;
  Embedding embedding =
      classical_scaling(backend, space.size(), squares, scaling, options.seed, monitor);
  embedding.residual_variance.clear();
  embedding.figures["gamma"] = placement.number("gamma") / space.unit() / space.unit();
  embedding.placement.arrays.erase("sources");
  placement.arrays.merge(embedding.placement.arrays);
  embedding.placement = std::move(placement);
  finish_for_rows(backend, std::move(space), std::sqrt(embedding.placement.number("scale")),
                  options.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
