#include "core/io/pictures/graph_layout.hpp"

namespace causalfold::pictures {
namespace {

struct WantedDistance {
  Node a;
  Node b;
  double length;
};

std::vector<WantedDistance> wanted_distances(const MixedGraph& graph) {
  const Node count = graph.node_count();
  std::vector<double> lengths(Index{count} * count, INFINITY);
  const auto at = [&](Node a, Node b) -> double& { return lengths[a * count + b]; };
  for (const Edge& edge : graph.edges()) {
    // A hub needs a wider ring for its neighbors.
    const double degree = std::max(graph.degree(edge.from), graph.degree(edge.to));
    at(edge.from, edge.to) = at(edge.to, edge.from) = std::max(1.0, std::sqrt(degree / 5));
  }
  for (Node via = 0; via < count; ++via) {
    for (Node a = 0; a < count; ++a) {
      for (Node b = 0; b < count; ++b) at(a, b) = std::min(at(a, b), at(a, via) + at(via, b));
    }
  }
  std::vector<WantedDistance> pairs;
  for (Node a = 0; a < count; ++a) {
    for (Node b = 0; b < a; ++b) pairs.push_back({a, b, at(a, b)});
  }
  return pairs;
}

/// Moves two points by a share of what they lack of being `length` apart.
void approach(Point& a, Point& b, double length, double share) {
  const double gap = (a - b).length();
  const Point move =
      gap > 0 ? (a - b) * (share * (length - gap) / (2 * gap)) : Point{share * length / 2};
  a += move;
  b -= move;
}

/// A chain straightens slowly, which shows most in the smallest graphs.
int epochs_for(Node count) { return std::max(40, 600 / count); }

std::vector<Point> descend(Node count, std::vector<WantedDistance>& pairs, Random& random) {
  std::vector<Point> points(count);
  for (Point& point : points)
    point = {uniform_between(0, 1, random), uniform_between(0, 1, random)};
  for (Index i = 1; i < std::ssize(pairs); ++i)
    std::swap(pairs[i], pairs[uniform_up_to(i, random)]);
  const double longest = std::ranges::max(pairs, {}, &WantedDistance::length).length;
  constexpr double last_step = 0.02;
  const double decay = std::pow(last_step / (longest * longest), 1.0 / (epochs_for(count) - 1));
  double step = longest * longest;
  for (int epoch = 0; epoch < epochs_for(count); ++epoch, step *= decay) {
    for (const auto& [a, b, length] : pairs)
      approach(points[a], points[b], length, std::min(1.0, step / (length * length)));
  }
  return points;
}

Index count_crossings(std::span<const Edge> edges, std::span<const Point> points) {
  const auto parts = [&](const Edge& line, const Edge& ends) {
    const Point normal = (points[line.to] - points[line.from]).across();
    return normal.dot(points[ends.from] - points[line.from]) *
               normal.dot(points[ends.to] - points[line.from]) <
           0;
  };
  Index crossings = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (const Edge& other : edges.first(i))
      crossings += static_cast<Index>(parts(edges[i], other) && parts(other, edges[i]));
  }
  return crossings;
}

double stress_of(std::span<const WantedDistance> pairs, std::span<const Point> points) {
  double stress = 0;
  for (const auto& [a, b, length] : pairs)
    stress += std::pow((points[a] - points[b]).length() / length - 1, 2);
  return stress;
}

/// An edge that runs under a node would read as two edges.
void clear_edges(std::span<const Edge> edges, std::span<Point> points) {
  constexpr double clearance = 0.22;
  for (const Edge& edge : edges) {
    Point& from = points[edge.from];
    Point& to = points[edge.to];
    const Point along = (to - from).direction();
    const double length = (to - from).length();
    for (Point& point : points) {
      const double way = along.dot(point - from);
      const double side = along.across().dot(point - from);
      if (std::abs(side) > clearance || &point == &from || &point == &to || way < 0 || way > length)
        continue;
      const Point push = along.across() * std::copysign((clearance - std::abs(side)) / 4, side);
      point += push;
      from -= push * (1 - way / length);
      to -= push * (way / length);
    }
  }
}

}  // namespace

std::vector<Point> stress_layout(const MixedGraph& graph, Random& random) {
  if (graph.node_count() == 1) return {Point{}};
  std::vector<WantedDistance> pairs = wanted_distances(graph);
  const Index edges = std::ssize(graph.edges());
  const Index work = epochs_for(graph.node_count()) * std::ssize(pairs) + edges * edges;
  const Index starts = std::clamp<Index>(1'000'000 / work, 1, 12);
  std::vector<Point> best;
  double least_cost = INFINITY;
  for (Index start = 0; start < starts && least_cost > 0.01; ++start) {
    std::vector<Point> points = descend(graph.node_count(), pairs, random);
    const double cost = starts == 1
                            ? 0
                            : stress_of(pairs, points) +
                                  static_cast<double>(count_crossings(graph.edges(), points));
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = std::move(points);
  }
  const bool has_room = edges <= Index{4} * graph.node_count();
  for (int round = 0; round < 30; ++round) {
    if (has_room) clear_edges(graph.edges(), best);
    for (const auto& [a, b, length] : pairs) {
      constexpr double least = 1.5 * node_gap;
      if (const Point gap = best[a] - best[b]; gap.dot(gap) < least * least)
        approach(best[a], best[b], least, 1);
    }
  }
  return best;
}

}  // namespace causalfold::pictures
