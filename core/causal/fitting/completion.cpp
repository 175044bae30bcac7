#include "core/causal/fitting/completion.hpp"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>
#include <cmath>
#include <utility>

#include "core/backend/host_math.hpp"
#include "core/base/parallel.hpp"
#include "core/base/permutation.hpp"
#include "core/kernels/partial_correlation.hpp"

namespace causalfold {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// How far each step overshoots. Young's theory of successive over-relaxation gives the best factor
/// from the rate of convergence under a smaller one.
class Relaxation {
 public:
  [[nodiscard]] double factor() const { return factor_; }

  /// Takes the size of each sweep's steps.
  void observe(double size) {
    constexpr double largest_factor = 1.99;
    // The nearer the factor is to 2, the longer a change of it takes to settle.
    const int window = 2 + static_cast<int>(2 / (2 - factor_));
    if (++sweeps_ == window) first_size_ = size;
    if (sweeps_ < 2 * window) return;
    sweeps_ = 0;
    const double rate = std::pow(size / first_size_, 1.0 / window);
    // The theory is for steps that share no entries, so a raise may do harm.
    if (const auto raised = std::exchange(before_raise_, {}); raised && !(rate < raised->rate)) {
      factor_ = raised->factor;
      return;
    }
    // At the best factor and above it, the rate is the factor less 1.
    if (!(rate < 1 && rate > std::pow(factor_ - 1, 0.75))) return;
    before_raise_ = {factor_, rate};
    const double plain_rate = std::pow((rate + factor_ - 1) / factor_, 2) / rate;
    factor_ = std::min(largest_factor, 2 / (1 + std::sqrt(1 - plain_rate)));
  }

 private:
  struct Trial {
    double factor;
    double rate;
  };

  double factor_ = 1;
  std::optional<Trial> before_raise_;
  double first_size_ = 0;
  int sweeps_ = 0;
};

/// Raises the determinant, a row at a time. With fewer samples than nodes the correlations are no
/// valid start, so a node's variance may exceed 1 as far as it takes to leave it `floor` given all
/// others. A completion exists just if some floor needs no such excess.
class CompletionSweeps {
 public:
  CompletionSweeps(Matrix correlations, const MixedGraph& graph, double floor, int threads)
      : matrix_(std::move(correlations)),
        graph_(&graph),
        threads_(threads),
        row_(graph.node_count()) {
    for (Node x = 0; x < graph.node_count(); ++x) matrix_(x, x) = 1 + floor;
  }

  /// Returns the largest change of an entry, relative to what its node has left of its variance.
  double sweep(double floor, const Monitor& monitor) {
    constexpr Node block = 32;
    const Node count = graph_->node_count();
    fit_ = {std::vector<double>(count), std::vector<double>(graph_->edges().size())};
    double largest = 0;
    double total = 0;
    // Writing a whole column misses the cache at every row. So the rows that a block of nodes reads
    // are kept up at once, and all others afterwards.
    for (Node first = 0; first < count; first += block) {
      monitor.throw_if_stopped();
      const Node end = std::min(count, first + block);
      const std::vector<Node> read = rows_read_by(first, end);
      for (Node x = first; x < end; ++x) {
        const double change = update_row(x, floor);
        largest = std::max(largest, change);
        total += change;
        for (const Node y : read) matrix_(y, x) = matrix_(x, y);
      }
      parallel_for(threads_, count, 1024, [&](Index y) {
        if (y >= first && y < end) return;
        for (Node x = first; x < end; ++x) matrix_(y, x) = matrix_(x, y);
      });
    }
    if (!has_excess()) relaxation_.observe(total);
    return largest;
  }

  [[nodiscard]] bool has_excess() const { return !fit_.degenerate.empty(); }

  /// As of the last sweep.
  Completion take_fit() && {
    if (has_excess()) return std::move(fit_);
    const Node count = graph_->node_count();
    std::vector<Eigen::Triplet<double>> entries;
    double trace = 0;
    for (Node x = 0; x < count; ++x) {
      entries.emplace_back(x, x, fit_.diagonal[x]);
      trace += fit_.diagonal[x];
      for (const auto& [y, edge] : graph_->links(x)) {
        entries.emplace_back(x, y, fit_.by_edge[edge]);
        trace += fit_.by_edge[edge] * matrix_(x, y);
      }
    }
    Eigen::SparseMatrix<double> inverse(count, count);
    inverse.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factor(inverse);
    // The trace is `count` at the solution, and near it cancels the first-order error.
    fit_.log_determinant = trace - count - factor.vectorD().array().log().sum();
    fit_.has_converged = std::isfinite(fit_.log_determinant);
    return std::move(fit_);
  }

 private:
  [[nodiscard]] std::vector<Node> rows_read_by(Node first, Node end) const {
    std::vector<Node> rows;
    for (Node x = first; x < end; ++x) {
      rows.push_back(x);
      for (const MixedGraph::Link& link : graph_->links(x)) rows.push_back(link.node);
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
  }

  double update_row(Node x, double floor) {
    std::vector<Node> neighbors;
    for (const MixedGraph::Link& link : graph_->links(x)) neighbors.push_back(link.node);
    const Index degree = std::ssize(neighbors);
    MatrixXd among(degree, degree);
    VectorXd with(degree);
    for (Index i = 0; i < degree; ++i) {
      with[i] = matrix_(x, neighbors[i]);
      for (Index j = i; j < degree; ++j) among(j, i) = matrix_(neighbors[i], neighbors[j]);
    }
    const VectorXd weights = Eigen::LLT<Eigen::Ref<MatrixXd>>(among).solve(with);
    const double explained = weights.dot(with);
    const bool needs_excess = !(1 - explained > floor);
    const double left = needs_excess ? floor : 1 - explained;
    if (needs_excess) fit_.degenerate.push_back(x);

    sum_rows(matrix_, neighbors, {weights.data(), neighbors.size()}, row_);
    row_[x] = needs_excess ? explained + floor : 1;
    fit_.diagonal[x] = 1 / left;
    for (Index i = 0; i < degree; ++i) {
      row_[neighbors[i]] = with[i];
      fit_.by_edge[graph_->links(x)[i].edge] -= weights[i] / left / 2;  // Half from each end.
    }
    auto stored = VectorXd::Map(matrix_.row(x).data(), matrix_.cols());
    const auto updated = VectorXd::Map(row_.data(), matrix_.cols());
    const double change = (updated - stored).lpNorm<Eigen::Infinity>();
    // Past the best row by less than the step to it, the determinant is still higher than it was.
    if (stored[x] == 1 && !needs_excess) {
      stored += relaxation_.factor() * (updated - stored);
    } else {
      stored = updated;
    }
    const double rounding = 1e-14 * (1 + weights.lpNorm<1>());
    return std::max(0.0, change - rounding) / left;
  }

  Matrix matrix_;
  const MixedGraph* graph_;
  int threads_;
  std::vector<double> row_;
  Completion fit_;
  Relaxation relaxation_;
};

}  // namespace

Completion complete_correlations(Matrix correlations, const MixedGraph& graph, int threads,
                                 Monitor& monitor) {
  constexpr double tolerance = 1e-9;
  constexpr int most_sweeps = 100'000;
  // A floor is lowered once the sweeps have roughly settled on it.
  constexpr double rough_tolerance = 1e-2;
  constexpr int most_sweeps_at_a_floor = 200;
  double floor = 0.01;
  CompletionSweeps sweeps(std::move(correlations), graph, floor, threads);
  for (int done = 0, at_floor = 0; done < most_sweeps; ++done) {
    const double change = sweeps.sweep(floor, monitor);
    if (!sweeps.has_excess()) {
      if (change <= tolerance) return std::move(sweeps).take_fit();
    } else if (change <= rough_tolerance || ++at_floor == most_sweeps_at_a_floor) {
      if (floor < 2 * min_variance) return std::move(sweeps).take_fit();
      floor /= 10;
      at_floor = 0;
    }
  }
  return {.has_converged = false};
}

}  // namespace causalfold
