// Each point keeps an upper bound on the distance to its center, and a lower one for each group of
// other centers (Ding et al. 2015). Where they cross, products with the group's centers filter, and
// distances decide.
#include "core/manifold/lloyd.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/backend/host_math.hpp"
#include "core/backend/neighbors.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/manifold/space.hpp"

namespace causalfold {
namespace {

/// Orders the centers so that each run of `group_size` lies close together.
void order_in_groups(const PointSet& centers, std::span<Node> order, Index group_size) {
  if (std::ssize(order) <= group_size) return;
  const auto distance = [&](Node a, Node b) {
    return squared_distance(centers.row(a), centers.row(b), centers.dims);
  };
  const auto farthest_from = [&](Node from) {
    return std::ranges::max(order, {}, [&](Node other) { return distance(from, other); });
  };
  const Node one_end = farthest_from(order.front());
  const Node other_end = farthest_from(one_end);
  std::vector<Entry> along;
  for (const Node c : order) along.push_back({distance(c, one_end) - distance(c, other_end), c});
  std::sort(along.begin(), along.end());
  std::ranges::transform(along, order.begin(), &Entry::column);
  const Index half = round_up(std::ssize(order) / 2, group_size);
  order_in_groups(centers, order.first(half), group_size);
  order_in_groups(centers, order.subspan(half), group_size);
}

/// Of a multiple of four values, in lanes that the compiler can keep in vectors.
inline double least_of(std::span<const double> values) {
  std::array<double, 4> least{INFINITY, INFINITY, INFINITY, INFINITY};
  for (std::size_t first = 0; first < values.size(); first += 4) {
    for (int lane = 0; lane < 4; ++lane) least[lane] = std::min(least[lane], values[first + lane]);
  }
  return std::min(std::min(least[0], least[2]), std::min(least[1], least[3]));
}

/// `FixedDims` is 0, or the dimensions where they are so few that a loop over them would dominate.
template <Index FixedDims>
class Lloyd {
 public:
  Lloyd(const WeightedPoints& points, const Matrix& centers, const Resources& resources)
      : points_(points),
        threads_(resources.threads),
        group_size_(group_size_for(centers.rows(), points.dims)),
        groups_(ceil_divide(centers.rows(), group_size_)),
        batch_size_(std::clamp<Index>(24'000 / points.dims / 6 * 6, 48, 384)),
        task_size_(batch_size_ * std::clamp<Index>(points.count / batch_size_ / 16, 1, 16)),
        safe_share_(1 - 4 * DBL_EPSILON * static_cast<double>(points.dims + 4)),
        origin_(typical_center(points_of(centers))),
        members_(centers.rows()),
        weights_(centers.rows()),
        travel_(centers.rows()),
        group_travel_(groups_),
        cluster_of_(points.count, -1),
        tasks_(ceil_divide(points.count, task_size_)),
        workspaces_(threads_) {
    resources.require(points.count * (bytes_of<float>(groups_) + 32), "k-means", "use fewer rows");
    upper_ = LargeArray<double>(points.count);
    lower_ = LargeArray<float>(points.count * groups_);
    std::vector<Node> order = all_nodes(centers.rows());
    order_in_groups(points_of(centers), order, group_size_);
    centers_ = select_rows(points_of(centers), order, resources);
  }

  /// Returns how much the inertia fell; the first step, how much it rose from 0.
  double step(Monitor& monitor) {
    prepare_products();
    parallel_tasks(threads_, std::ssize(tasks_), [&](Index task, int worker) {
      monitor.throw_if_stopped();
      assign(task, workspaces_[worker]);
    });
    double gain = move_centers();
    for (const Task& task : tasks_) gain += task.gain;
    return gain;
  }

  [[nodiscard]] Partition take(const Resources& resources) && {
    std::vector<Node> kept;
    std::vector<Node> numbers(centers_.rows());
    for (Node c = 0; c < centers_.rows(); ++c) {
      numbers[c] = static_cast<Node>(kept.size());
      if (members_[c] > 0) kept.push_back(c);
    }
    for (Node& cluster : cluster_of_) cluster = numbers[cluster];
    return {select_rows(points_of(centers_), kept, resources), std::move(cluster_of_)};
  }

 private:
  struct Move {
    Node point;
    Node from;  ///< -1 in the first step.
    Node to;
  };
  struct alignas(64) Task {
    std::vector<Move> moves;
    double gain = 0;
  };
  /// A point whose bounds have crossed. Distances are squared.
  struct Doubt {
    Node point;
    Node nearest;
    double distance;
    double first_distance;
    float reach;  ///< The root of `distance`, rounded up.
    double from_origin;
  };
  struct alignas(64) Workspace {
    std::vector<Node> suspects;
    std::vector<Doubt> doubts;
    std::vector<Node> askers;
    std::vector<double> rows;  ///< Of the doubts, from the origin.
    std::vector<double> asking_rows;
    std::vector<double> products;
  };

  static Index group_size_for(Index centers, Index dims) {
    constexpr Index most_groups = 32;
    return round_up(ceil_divide(centers, dims < 32 ? most_groups : 2 * most_groups), 8);
  }
  static float rounded_up(double value) { return static_cast<float>(value * (1 + 0x1p-21)); }

  [[nodiscard]] Index dims() const { return FixedDims > 0 ? FixedDims : points_.dims; }
  [[nodiscard]] const double* row_of(Node point) const { return points_.rows + point * dims(); }
  [[nodiscard]] double distance_to(Node point, Index center) const {
    return squared_distance(row_of(point), centers_.row(center).data(), dims());
  }
  [[nodiscard]] float lower_bound(double distance, Index group) const {
    return static_cast<float>((std::sqrt(std::max(distance, 0.0)) + group_travel_[group]) *
                              (1 - 0x1p-21));
  }

  [[nodiscard]] bool is_settled(Index point, float reach) const {
    const float* lower = &lower_[point * groups_];
    if (groups_ == 1) return *lower - slack_.front() >= reach;
    int crossed = 0;
    for (Index g = 0; g < groups_; ++g) crossed |= static_cast<int>(lower[g] - slack_[g] < reach);
    return crossed == 0;
  }

  void prepare_products() {
    Matrix doubled(groups_ * group_size_, dims());
    center_lengths_.assign(doubled.rows(), INFINITY);
    for (Index c = 0; c < centers_.rows(); ++c) {
      for (Index j = 0; j < dims(); ++j) doubled(c, j) = 2 * (origin_[j] - centers_(c, j));
      center_lengths_[c] =
          safe_share_ * squared_distance(centers_.row(c).data(), origin_.data(), dims());
    }
    factors_.clear();
    slack_.clear();
    for (Index g = 0; g < groups_; ++g) {
      factors_.emplace_back(doubled.view().middle_rows(g * group_size_, group_size_).transposed());
      slack_.push_back(rounded_up(group_travel_[g]));
    }
  }

  /// Keeps the suspects that `is_cleared` does not clear, without a branch to mispredict.
  template <class Test>
  static void sift(std::vector<Node>& suspects, const Test& is_cleared) {
    Index kept = 0;
    for (const Node point : suspects) {
      suspects[kept] = point;
      kept += static_cast<Index>(!is_cleared(point));
    }
    suspects.resize(kept);
  }

  void assign(Index number, Workspace& work) {
    Task& task = tasks_[number];
    task.moves.clear();
    task.gain = 0;
    const Index first = number * task_size_;
    work.suspects.resize(std::min(task_size_, points_.count - first));
    std::iota(work.suspects.begin(), work.suspects.end(), first);
    const bool is_first_step = cluster_of_[first] < 0;
    if (!is_first_step) {
      sift(work.suspects,
           [&](Node i) { return is_settled(i, rounded_up(upper_[i] + travel_[cluster_of_[i]])); });
    }
    Index count = 0;
    work.doubts.resize(batch_size_);
    for (const Node i : work.suspects) {
      const Node own = cluster_of_[i];
      if (is_first_step) {
        work.doubts[count++] = {i, own, INFINITY, 0, INFINITY};
      } else {
        const double distance = distance_to(i, own);
        const double root = std::sqrt(distance);
        upper_[i] = root - travel_[own];
        work.doubts[count] = {i, own, distance, distance, rounded_up(root)};
        count += static_cast<Index>(!is_settled(i, rounded_up(root)));
      }
      if (count < batch_size_) continue;
      resolve(work, task);
      count = 0;
    }
    work.doubts.resize(count);
    resolve(work, task);
  }

  void resolve(Workspace& work, Task& task) {
    work.rows.resize(batch_size_ * dims());
    for (Index i = 0; Doubt& doubt : work.doubts) {
      const double* point = row_of(doubt.point);
      std::transform(point, point + dims(), origin_.data(), &work.rows[dims() * i++], std::minus{});
      doubt.from_origin = safe_share_ * squared_distance(point, origin_.data(), dims());
    }
    for (Index g = 0; g < groups_; ++g) search_group(g, work);
    for (const Doubt& doubt : work.doubts) {
      Node& own = cluster_of_[doubt.point];
      if (doubt.nearest == own) continue;
      task.moves.push_back({doubt.point, own, doubt.nearest});
      task.gain += points_.weight(doubt.point) * (doubt.first_distance - doubt.distance);
      own = doubt.nearest;
      upper_[doubt.point] = std::sqrt(doubt.distance) - travel_[own];
    }
  }

  void search_group(Index group, Workspace& work) {
    work.askers.resize(batch_size_);
    Index count = 0;
    for (Node i = 0; const Doubt& doubt : work.doubts) {
      work.askers[count] = i++;
      count +=
          static_cast<Index>(lower_[doubt.point * groups_ + group] - slack_[group] < doubt.reach);
    }
    const double* rows = work.rows.data();
    if (count < std::ssize(work.doubts)) {
      work.asking_rows.resize(batch_size_ * dims());
      for (Index i = 0; i < count; ++i)
        std::copy_n(rows + work.askers[i] * dims(), dims(), &work.asking_rows[i * dims()]);
      rows = work.asking_rows.data();
    }
    work.products.resize(batch_size_ * group_size_);
    factors_[group].multiply({rows, count, dims(), dims(), 1}, work.products.data());
    const double* lengths = &center_lengths_[group * group_size_];
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < group_size_; ++j) work.products[i * group_size_ + j] += lengths[j];
    }
    for (Index i = 0; i < count; ++i)
      choose(work.doubts[work.askers[i]], group,
             std::span(work.products).subspan(i * group_size_, group_size_));
  }

  /// With the doubt's `from_origin`, the values are lower bounds on its distances to the group.
  void choose(Doubt& doubt, Index group, std::span<double> values) {
    const Index first = group * group_size_;
    const auto is_in_group = [&](Node c) { return c >= first && c < first + group_size_; };
    if (is_in_group(doubt.nearest)) values[doubt.nearest - first] = INFINITY;
    double runner_up = INFINITY;
    double least = least_of(values);
    for (; least + doubt.from_origin < doubt.distance; least = least_of(values)) {
      const Index j = std::ranges::find(values, least) - values.begin();
      values[j] = INFINITY;
      auto loser = static_cast<Node>(first + j);
      double distance = distance_to(doubt.point, loser);
      if (distance < doubt.distance) {
        std::swap(loser, doubt.nearest);
        std::swap(distance, doubt.distance);
        doubt.reach = rounded_up(std::sqrt(doubt.distance));
      }
      if (is_in_group(loser)) {
        runner_up = std::min(runner_up, distance);
      } else if (loser >= 0) {
        float& bound = lower_[doubt.point * groups_ + loser / group_size_];
        bound = std::min(bound, lower_bound(distance, loser / group_size_));
      }
    }
    lower_[doubt.point * groups_ + group] =
        lower_bound(std::min(runner_up, least + doubt.from_origin), group);
  }

  /// Adds up the moves of some clusters, from their centers: those who stay sum to nothing.
  void sum_moves(Index first, Index end, Matrix& pulls) {
    const auto add = [&](Node point, Node c, int sign) {
      if (c < first || c >= end) return;
      const double weight = sign * points_.weight(point);
      members_[c] += sign;
      weights_[c] += weight;
      const double* row = row_of(point);
      const double* center = centers_.row(c).data();
      double* pull = pulls.row(c).data();
      for (Index j = 0; j < dims(); ++j) pull[j] += weight * (row[j] - center[j]);
    };
    for (const Task& task : tasks_) {
      for (const Move& move : task.moves) {
        add(move.point, move.from, -1);
        add(move.point, move.to, 1);
      }
    }
  }

  double move_centers() {
    const Index count = centers_.rows();
    Matrix pulls(count, dims());
    const Index share = dims() < 32 ? count : ceil_divide(count, threads_);
    parallel_for(threads_, ceil_divide(count, share), 1,
                 [&](Index part) { sum_moves(part * share, (part + 1) * share, pulls); });
    double gain = 0;
    std::vector<double> longest(groups_);
    for (Index c = 0; c < count; ++c) {
      if (members_[c] == 0) continue;
      double square = 0;
      for (Index j = 0; j < dims(); ++j) {
        const double before = centers_(c, j);
        centers_(c, j) += pulls(c, j) / weights_[c];
        square += (centers_(c, j) - before) * (centers_(c, j) - before);
      }
      gain += weights_[c] * square;
      travel_[c] += std::sqrt(square);
      longest[c / group_size_] = std::max(longest[c / group_size_], std::sqrt(square));
    }
    std::ranges::transform(group_travel_, longest, group_travel_.begin(), std::plus{});
    return gain;
  }

  WeightedPoints points_;
  int threads_;
  Index group_size_;
  Index groups_;
  Index batch_size_;
  Index task_size_;
  double safe_share_;  ///< Of two squared lengths: the rest covers the rounding of a product.
  std::vector<double> origin_;

  Matrix centers_;
  std::vector<Index> members_;
  std::vector<double> weights_;
  std::vector<RightFactor> factors_;
  std::vector<double> center_lengths_;

  // A bound is stored against how far its centers have come, so it needs no update as they move.
  std::vector<double> travel_;
  std::vector<double> group_travel_;
  std::vector<float> slack_;  ///< The same, rounded up.
  LargeArray<double> upper_;
  LargeArray<float> lower_;

  std::vector<Node> cluster_of_;
  std::vector<Task> tasks_;
  std::vector<Workspace> workspaces_;
};

template <Index FixedDims>
Partition run_lloyd(const WeightedPoints& points, const Matrix& centers,
                    const LloydOptions& options, const Resources& resources, Monitor& monitor) {
  Lloyd<FixedDims> state(points, centers, resources);
  double inertia = -state.step(monitor);
  int steps = 1;
  while (steps < options.most_steps) {
    const double gain = state.step(monitor);
    ++steps;
    inertia -= gain;
    if (gain <= options.tolerance * std::max(inertia, 0.0)) break;
  }
  Partition partition = std::move(state).take(resources);
  partition.inertia = std::max(0.0, inertia);
  partition.steps = steps;
  return partition;
}

}  // namespace

Partition lloyd(const WeightedPoints& points, const Matrix& centers, const LloydOptions& options,
                const Resources& resources, Monitor& monitor) {
  const auto run = points.dims == 2 ? run_lloyd<2> : points.dims == 3 ? run_lloyd<3> : run_lloyd<0>;
  return run(points, centers, options, resources, monitor);
}

}  // namespace causalfold
