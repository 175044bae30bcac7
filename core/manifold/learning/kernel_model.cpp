#include "core/manifold/learning/kernel_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/random.hpp"
#include "core/base/require.hpp"
#include "core/manifold/exact_search.hpp"
#include "core/manifold/laplacian.hpp"
#include "core/manifold/lloyd.hpp"
#include "core/manifold/projection.hpp"

namespace causalfold {
namespace {

/// Adds random ones of `pool` that are not yet chosen, up to `size` in all.
void draw_landmarks(std::vector<Node> pool, Index size, Random& random, std::vector<Node>& chosen) {
  std::ranges::sort(pool);
  pool.erase(std::ranges::unique(pool).begin(), pool.end());
  std::ranges::sort(chosen);
  std::erase_if(pool, [&](Node point) { return std::ranges::binary_search(chosen, point); });
  for (const Node i : random_sample(std::ssize(pool), size - std::ssize(chosen), random))
    chosen.push_back(pool[i]);
}

void to_kernels(std::span<double> squares, double tail) {
  std::array<double, 512> decays;
  for (std::size_t first = 0; first < squares.size(); first += decays.size()) {
    const std::span<double> part =
        squares.subspan(first, std::min(decays.size(), squares.size() - first));
    // The far end of a Gaussian is nothing beside the tail, and its squares would be subnormal.
    std::ranges::transform(part, decays.begin(),
                           [](double square) { return std::min(square, 100.0); });
    decay_each({decays.data(), part.size()});
    for (std::size_t i = 0; i < part.size(); ++i) part[i] = decays[i] + tail / (1 + part[i]);
  }
}

/// The median squared distance to the tenth nearest other, or a nearer one among few points.
double squared_spacing(Backend& backend, const PointSet& points, Monitor& monitor) {
  const Index rank = std::min(std::clamp<Index>(points.count / 40, 2, 10), points.count - 1);
  const SparseRows nearest =
      ExactSearch(backend, points, Norm::euclidean, points.count, monitor).around_all({rank});
  std::vector<double> squares(points.count);
  for (Index i = 0; i < points.count; ++i) squares[i] = nearest.row(i).back().value;
  std::ranges::nth_element(squares, squares.begin() + points.count / 2);
  return squares[points.count / 2];
}

}  // namespace

void LapRlsOptions::validate(const PointData& data) const {
  if (!data.values || neighbors.metric == Metric::precomputed)
    throw InvalidInput(
        "the kernel needs the points' coordinates; only label --method propagation does without");
  if (gamma) require_option(*gamma > 0 && std::isfinite(*gamma), "--gamma must be above 0", *gamma);
  require_option(tail >= 0 && tail <= 1e6, "--tail must be from 0 to a million", tail);
  require_option(ridge > 0 && ridge < 1e100, "--ridge must be above 0", ridge);
  require_option(smoothness >= 0 && smoothness < 1e100, "--smoothness must be at least 0",
                 smoothness);
  require_option(landmarks >= 2, "--landmarks must be at least 2", landmarks);
  require_option(graph_points > neighbors.k || graph_points >= data.rows(),
                 "--graph-points must be above -k", graph_points);
}

KernelModel::KernelModel(Backend& backend, const PointData& data, const DistinctPoints& distinct,
                         const LapRlsOptions& options, std::span<const Node> favored,
                         Monitor& monitor)
    : backend_(&backend), monitor_(&monitor), space_(&distinct.space), tail_(options.tail) {
  const Index count = space_->size();
  const Index landmark_count = std::min(count, options.landmarks);
  const Index graph_size =
      data.neighbors != nullptr ? count : std::min(count, options.graph_points);
  backend.resources().require(bytes_of<double>(landmark_count * (graph_size + 4 * landmark_count)),
                              "the kernel", "lower --landmarks");
  Random random(options.neighbors.seed);
  const std::vector<Node> sample = random_sample(count, graph_size, random);
  const Neighborhoods near =
      find_neighborhoods(backend, data, distinct, sample, options.neighbors, monitor);
  graph_ = heat_weights(near, options.heat, backend.resources());
  for (const Node i : near.order) graph_points_.push_back(sample[i]);
  recall_ = near.recall;

  monitor.begin_phase("kernel", 2 * static_cast<double>(graph_size));
  std::vector<Node> landmarks;
  draw_landmarks({favored.begin(), favored.end()}, landmark_count / 2, random, landmarks);
  draw_landmarks(all_nodes(count), landmark_count, random, landmarks);
  place_landmarks(landmarks, options.gamma);
  form_ = Matrix(size(), size());
  add_to_form(kernels_at(landmarks), options.ridge);
  if (options.smoothness > 0) add_roughness(options.smoothness);
}

void KernelModel::place_landmarks(std::span<const Node> landmarks, std::optional<double> gamma) {
  // Narrower kernels could not add up to a flat function.
  constexpr double squared_width_in_spacings = 4;
  Matrix rows = select_rows(space_->points(), landmarks, backend_->resources());
  gamma_ = gamma ? *gamma * space_->unit() * space_->unit()
                 : 1 / (squared_width_in_spacings *
                        squared_spacing(*backend_, points_of(rows), *monitor_));
  require_option(std::isnormal(gamma_),
                 "--gamma must be near 1 over a squared distance of this data", this->gamma());
  origin_ = typical_center(points_of(rows));
  for (Index i = 0; i < rows.rows(); ++i) {
    lengths_.push_back(squared_distance(rows.row(i).data(), origin_.data(), rows.cols()));
    std::ranges::transform(rows.row(i), origin_, rows.row(i).begin(), std::minus{});
  }
  landmarks_ = std::make_unique<RightFactor>(rows.view().transposed());
  landmark_points_.assign(landmarks.begin(), landmarks.end());
}

/// The squared distances to the landmarks, times gamma.
void KernelModel::write_squares(std::span<const Node> points, double* out) const {
  const Index dims = std::ssize(origin_);
  std::vector<double> rows(points.size() * dims);
  for (Index i = 0; const Node point : points)
    std::ranges::transform(space_->rows().row(point), origin_, &rows[dims * i++], std::minus{});
  landmarks_->multiply({rows.data(), std::ssize(points), dims, dims, 1}, out);
  const double gamma = gamma_;
  for (const Node point : points) {
    const double own = squared_distance(space_->points().row(point), origin_.data(), dims);
    // So far from the origin, products would lose the digits of near landmarks.
    if (gamma * own > 1e5) {
      for (const Node landmark : landmark_points_)
        *out++ = gamma * squared_distance(space_->points().row(point),
                                          space_->points().row(landmark), dims);
      continue;
    }
    for (const double length : lengths_) {
      *out = gamma * std::max(0.0, own + length - 2 * *out);
      ++out;
    }
  }
}

void KernelModel::visit_kernels(std::span<const Node> points, const Visitor& visit) const {
  constexpr Index chunk = 24;
  const int threads = backend_->resources().threads;
  std::vector<std::vector<double>> blocks(threads);
  parallel_tasks(threads, ceil_divide(std::ssize(points), chunk), [&](Index task, int worker) {
    monitor_->throw_if_stopped();
    const Index count = std::min(chunk, std::ssize(points) - task * chunk);
    std::vector<double>& block = blocks[worker];
    block.resize(count * size());
    write_squares(points.subspan(task * chunk, count), block.data());
    to_kernels(block, tail_);
    visit(task * chunk, {block.data(), count, size(), size(), 1});
    monitor_->advance(static_cast<double>(count));
  });
}

Matrix KernelModel::kernels_at(std::span<const Node> points) const {
  Matrix all(std::ssize(points), size());
  visit_kernels(
      points, [&](Index first, MatrixView kernels) { copy_rows(kernels, all.row(first).data()); });
  return all;
}

void KernelModel::add_to_form(const Matrix& term, double factor) {
  for (Index i = 0; i < size() * size(); ++i) form_.data()[i] += factor * term.data()[i];
}

/// K' L K. Only its upper blocks are computed, and a slab of rows at a time stays in the cache.
void KernelModel::add_roughness(double factor) {
  constexpr Index slab = 256;
  constexpr Index band = 96;
  const int threads = backend_->resources().threads;
  const Matrix kernels = kernels_at(graph_points_);
  const std::vector<double> degrees = degrees_of(graph_);
  Matrix rough(slab, size());
  Matrix sum(size(), size());
  std::vector<std::vector<double>> products(threads, std::vector<double>(size() * band));
  for (Index first = 0; first < graph_.rows(); first += slab) {
    monitor_->throw_if_stopped();
    const Index rows = std::min(slab, graph_.rows() - first);
    parallel_for(threads, rows, 16, [&](Index i) {
      std::vector<Node> nodes{static_cast<Node>(first + i)};
      std::vector<double> weights{degrees[first + i]};
      for (const auto& [weight, j] : graph_.row(first + i)) {
        nodes.push_back(j);
        weights.push_back(-weight);
      }
      sum_rows(kernels, nodes, weights, rough.row(i));
    });
    const Index bands = ceil_divide(size(), band);
    parallel_tasks(threads, bands, [&](Index task, int worker) {
      const Index left = (bands - 1 - task) * band;
      const Index width = std::min(band, size() - left);
      RightFactor({&rough(0, left), rows, width, size(), 1})
          .multiply({kernels.row(first).data(), left + width, rows, 1, size()},
                    products[worker].data());
      for (Index i = 0; i < left + width; ++i) {
        for (Index j = 0; j < width; ++j) sum(i, left + j) += products[worker][i * width + j];
      }
    });
    monitor_->advance(static_cast<double>(rows));
  }
  for (Index i = 0; i < size(); ++i) {
    for (Index j = 0; j < i; ++j) sum(i, j) = sum(j, i);
  }
  add_to_form(sum, factor);
}

void KernelModel::observe(std::span<const Node> points, const Visitor& visit) {
  constexpr Index slab = 4096;
  monitor_->begin_phase("fitting", static_cast<double>(points.size()));
  for (Index first = 0; first < std::ssize(points); first += slab) {
    const Matrix kernels =
        kernels_at(points.subspan(first, std::min(slab, std::ssize(points) - first)));
    add_to_form(backend_->gram(kernels), 1);
    if (visit) visit(first, kernels.view());
  }
}

Matrix KernelModel::inverse_root() const { return whitening(form_, backend_->resources().threads); }

}  // namespace causalfold
