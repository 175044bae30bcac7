#include <array>

#include "core/base/parallel.hpp"
#include "core/io/pictures/graph_layout.hpp"

namespace causalfold::pictures {
namespace {

/// Halves the points again and again, so that far ones can act as one (Barnes and Hut 1986).
class ChargeTree {
 public:
  explicit ChargeTree(std::span<const Point> points)
      : points_(points), order_(all_nodes(std::ssize(points))) {
    follow(true);
  }

  /// Call when the points have moved. While they are near where they were, the cells may keep
  /// their members.
  void follow(bool regroups) {
    cells_.clear();
    leaves_.clear();
    build(0, std::ssize(points_), regroups);
  }

  /// Each point gets the sum over the others of their offset times `law(squared distance)`, which
  /// is zero beyond `reach`.
  template <class Law>
  [[nodiscard]] std::vector<Point> pushes(const Law& law, double reach, int threads) const {
    std::vector<Point> sums(points_.size());
    parallel_for(threads, std::ssize(leaves_), 4,
                 [&](Index leaf) { push_leaf(cells_[leaves_[leaf]], law, reach, sums); });
    return sums;
  }

  /// The median distance to the nearest point of the same leaf.
  [[nodiscard]] double usual_gap() const {
    std::vector<double> gaps;
    for (const Index leaf : leaves_) {
      for (const Node a : members(cells_[leaf])) {
        double& gap = gaps.emplace_back(INFINITY);
        for (const Node b : members(cells_[leaf]))
          gap = a == b ? gap : std::min(gap, (points_[a] - points_[b]).length());
      }
    }
    std::ranges::nth_element(gaps, gaps.begin() + std::ssize(gaps) / 2);
    return gaps[gaps.size() / 2];
  }

 private:
  static constexpr int lanes = 16;

  struct Cell {
    Index first;
    Index count;
    Box box;
    Point center;  ///< Of mass.
    double diagonal;
    Index after;  ///< The next cell that is not within this one.
  };

  [[nodiscard]] std::span<const Node> members(const Cell& cell) const {
    return std::span(order_).subspan(cell.first, cell.count);
  }

  Cell build(Index first, Index count, bool regroups) {
    const Index place = std::ssize(cells_);
    Cell cell = cells_.emplace_back(Cell{first, count});
    if (count <= lanes || regroups) {
      for (const Node node : members(cell)) cell.box.include(points_[node]);
    }
    if (count <= lanes) {
      leaves_.push_back(place);
      for (const Node node : members(cell)) cell.center += points_[node];
    } else {
      const auto axis = cell.box.size().x > cell.box.size().y ? &Point::x : &Point::y;
      const Index half = round_up(count / 2, lanes);
      const auto start = order_.begin() + first;
      if (regroups)
        std::ranges::nth_element(start, start + half, start + count, {},
                                 [&](Node node) { return points_[node].*axis; });
      for (const Cell& part :
           {build(first, half, regroups), build(first + half, count - half, regroups)}) {
        cell.box.include(part.box.low);
        cell.box.include(part.box.high);
        cell.center += part.center * static_cast<double>(part.count);
      }
    }
    cell.center = cell.center * (1 / static_cast<double>(count));
    cell.diagonal = cell.box.size().length();
    cell.after = std::ssize(cells_);
    return cells_[place] = cell;
  }

  /// A point of the leaf to each lane, so that the compiler can use vectors.
  template <class Law>
  void push_leaf(const Cell& leaf, const Law& law, double reach, std::span<Point> sums) const {
    std::array<float, lanes> x{}, y{}, sum_x{}, sum_y{};
    for (Index i = 0; i < leaf.count; ++i) {
      x[i] = static_cast<float>(points_[members(leaf)[i]].x);
      y[i] = static_cast<float>(points_[members(leaf)[i]].y);
    }
    const auto add = [&](Point source, Index charge) {
#pragma GCC unroll 1
      for (int i = 0; i < lanes; ++i) {
        const float dx = x[i] - static_cast<float>(source.x);
        const float dy = y[i] - static_cast<float>(source.y);
        const float weight = static_cast<float>(charge) * law(dx * dx + dy * dy + 1e-6F);
        sum_x[i] += weight * dx;
        sum_y[i] += weight * dy;
      }
    };
    for (Index next = 0; next < std::ssize(cells_);) {
      const Cell& cell = cells_[next++];
      const Point offset = leaf.box.clamp(cell.center) - cell.center;
      const double far = std::isinf(reach) ? 0.6 * cell.diagonal : cell.diagonal + reach;
      if (offset.dot(offset) > far * far) {
        if (std::isinf(reach)) add(cell.center, cell.count);
        next = cell.after;
      } else if (cell.count <= lanes) {
        for (const Node node : members(cell)) add(points_[node], 1);
      }
    }
    for (Index i = 0; i < leaf.count; ++i) sums[members(leaf)[i]] = {sum_x[i], sum_y[i]};
  }

  std::span<const Point> points_;
  std::vector<Node> order_;
  std::vector<Cell> cells_;
  std::vector<Index> leaves_;
};

/// Pairs each node with a neighbor. One with no free neighbor joins the smallest group next to it,
/// so that even a star shrinks.
std::vector<Node> group_neighbors(const MixedGraph& graph) {
  std::vector<Node> order = all_nodes(graph.node_count());
  std::ranges::stable_sort(order, {}, [&](Node node) { return graph.degree(node); });
  std::vector<Node> groups(order.size(), -1);
  std::vector<Index> sizes;
  for (const Node node : order) {
    if (groups[node] >= 0) continue;
    const Node partner = std::ranges::min(graph.links(node), {}, [&](const MixedGraph::Link& link) {
                           return std::pair(groups[link.node] < 0 ? 0 : sizes[groups[link.node]],
                                            graph.degree(link.node));
                         }).node;
    if (groups[partner] < 0) {
      groups[partner] = static_cast<Node>(sizes.size());
      sizes.push_back(1);
    }
    ++sizes[groups[node] = groups[partner]];
  }
  return groups;
}

MixedGraph graph_of_groups(const MixedGraph& graph, std::span<const Node> groups) {
  std::vector<Edge> edges;
  for (const Edge& edge : graph.edges()) {
    const auto [low, high] = std::minmax(groups[edge.from], groups[edge.to]);
    if (low != high) edges.push_back({low, high});
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return {std::ranges::max(groups) + 1, std::move(edges)};
}

void settle(const MixedGraph& graph, std::vector<Point>& points, int threads,
            const Monitor& monitor) {
  const int rounds = std::clamp(150'000 / graph.node_count(), 50, 200);
  // An inverse square, against springs of power 1.5, crowds the rim less than Hu's laws do.
  const auto repulsion = [](float square) { return 0.6F / (square * std::sqrt(square)); };
  std::vector<Point> headings(points.size());
  const double cooling = std::pow(0.04, 1.0 / rounds);
  double step = 0.8;
  ChargeTree tree(points);
  for (int round = 0; round < rounds && !monitor.must_stop(); ++round, step *= cooling) {
    tree.follow(round % 5 == 4);
    std::vector<Point> forces = tree.pushes(repulsion, INFINITY, threads);
    for (const Edge& edge : graph.edges()) {
      const Point offset = points[edge.to] - points[edge.from];
      const Point pull = offset * std::sqrt(offset.length());
      forces[edge.from] += pull;
      forces[edge.to] -= pull;
    }
    // Momentum cancels a node's trembling, and leaves the slow drift that unfolds a branch.
    for (std::size_t i = 0; i < points.size(); ++i) {
      headings[i] = headings[i] * 0.7 + forces[i].direction() * 0.3;
      points[i] += headings[i] * step;
    }
  }
}

void scale_to_gap(std::vector<Point>& points, double gap) {
  const double factor = gap / ChargeTree(points).usual_gap();
  for (Point& point : points) point = point * factor;
}

std::vector<Point> refined_layout(const MixedGraph& graph, Random& random, int threads,
                                  const Monitor& monitor) {
  if (graph.node_count() <= 60) return stress_layout(graph, random);
  const std::vector<Node> groups = group_neighbors(graph);
  const std::vector<Point> coarse =
      refined_layout(graph_of_groups(graph, groups), random, threads, monitor);
  const double growth = std::sqrt(graph.node_count() / static_cast<double>(coarse.size()));
  std::vector<Point> points;
  points.reserve(groups.size());
  for (const Node group : groups) {
    const Point jitter{standard_normal(random), standard_normal(random)};
    points.push_back(coarse[group] * growth + jitter * std::min(0.15 * growth, 2.0));
  }
  settle(graph, points, threads, monitor);
  return points;
}

}  // namespace

std::vector<Point> force_layout(const MixedGraph& graph, Random& random, int threads,
                                const Monitor& monitor) {
  std::vector<Point> points = refined_layout(graph, random, threads, monitor);
  scale_to_gap(points, 1.4 * node_gap);
  const auto overlap = [](float square) {
    return std::max(0.0F, static_cast<float>(node_gap) / std::sqrt(square) - 1) / 2;
  };
  ChargeTree tree(points);
  for (int round = 0; round < 15; ++round) {
    tree.follow(false);
    const std::vector<Point> moves = tree.pushes(overlap, node_gap, threads);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] += moves[i];
  }
  return points;
}

}  // namespace causalfold::pictures
