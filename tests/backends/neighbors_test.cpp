#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/manifold/exact_search.hpp"
#include "tests/backends/backend_test.hpp"
#include "tests/normal_matrix.hpp"

namespace causalfold {
namespace {

using Admits = std::function<bool(Index query, Index reference)>;

bool is_other(Index query, Index reference) { return query != reference; }
bool is_any(Index /*query*/, Index /*reference*/) { return true; }

/// Whole coordinates below 2^20 give exact sums in any order, and so the same ties.
Matrix whole_points(Index count, Index dims, double spread, std::uint64_t seed = 0) {
  Matrix points = normal_matrix(count, dims, seed);
  for (double& value : std::span(points.data(), count * dims)) value = std::round(value * spread);
  return points;
}

void expect_lists(const SparseRows& found, const Matrix& queries, const Matrix& references,
                  Norm norm, const Wanted& wanted, const Admits& admits) {
  ASSERT_EQ(found.rows(), queries.rows());
  for (Index i = 0; i < queries.rows(); ++i) {
    std::vector<Entry> expected;
    for (Node j = 0; j < references.rows(); ++j) {
      double sum = 0;
      for (Index c = 0; c < queries.cols(); ++c) {
        const double gap = std::abs(queries(i, c) - references(j, c));
        sum += norm == Norm::euclidean ? gap * gap : gap;
      }
      if (admits(i, j) && sum <= wanted.limit) expected.push_back({sum, j});
    }
    std::sort(expected.begin(), expected.end());
    if (wanted.k) expected.resize(*wanted.k, {wanted.limit, Wanted::nobody});
    ASSERT_EQ(found.row(i).size(), expected.size()) << "query " << i;
    for (std::size_t rank = 0; rank < expected.size(); ++rank) {
      ASSERT_EQ(found.row(i)[rank].column, expected[rank].column) << i << ", rank " << rank;
      ASSERT_DOUBLE_EQ(found.row(i)[rank].value, expected[rank].value);
    }
  }
}

class Neighbors : public BackendTest {
 protected:
  ExactSearch search_of(const Matrix& points, Norm norm = Norm::euclidean) {
    return {backend(), points_of(points), norm, points.rows(), monitor_};
  }

  void check_all(const Matrix& points, const Wanted& wanted, Norm norm = Norm::euclidean) {
    SCOPED_TRACE(testing::Message() << points.rows() << " x " << points.cols());
    expect_lists(search_of(points, norm).around_all(wanted), points, points, norm, wanted,
                 is_other);
  }

  Monitor& monitor() { return monitor_; }

 private:
  Monitor monitor_;
};

TEST_P(Neighbors, AreTheNearestInAnyDimension) {
  for (const Index dims : {1, 3, 8, 9, 37}) {
    for (const Norm norm : {Norm::euclidean, Norm::manhattan}) {
      check_all(whole_points(131, dims, 1e4), {5}, norm);
    }
  }
}

TEST_P(Neighbors, SpanSeveralTiles) { check_all(whole_points(597, 43, 1e4), {3}); }

TEST_P(Neighbors, FillShortAndLongLists) {
  for (const Index dims : {2, 20}) {
    check_all(whole_points(2, dims, 100), {1});
    check_all(whole_points(50, dims, 100), {NeighborList::longest_sorted + 1});
    check_all(whole_points(20, dims, 100), {22});
  }
}

TEST_P(Neighbors, BreakTiesByTheLowerIndex) {
  for (const Index dims : {2, 10}) check_all(whole_points(150, dims, 0.6), {7});
}

TEST_P(Neighbors, IncludeThoseExactlyAtTheRadius) {
  check_all(whole_points(120, 2, 4), {.limit = 5});
  check_all(whole_points(120, 12, 1), {.limit = 14});
  check_all(whole_points(120, 12, 1), {.limit = 9}, Norm::manhattan);
}

TEST_P(Neighbors, AreRightWhereSinglePrecisionSeesNoDifference) {
  Matrix points = whole_points(140, 17, 3);
  for (Index i = 0; i < points.rows(); ++i) {
    for (double& value : points.row(i)) value += i % 2 == 0 ? 1e12 : 3e12;
  }
  check_all(points, {6});
}

TEST_P(Neighbors, AreRightBesideOutliers) {
  Matrix points = whole_points(140, 17, 1e3);
  points(5, 3) = 1e6;
  points(77, 0) = -1e7;
  check_all(points, {6});
}

// A filter that draws them in sees them as nearer than they are.
TEST_P(Neighbors, AreRightOnTheWayToOutliers) {
  Matrix points = whole_points(140, 17, 1e3);
  for (Index i = 0; const double place : {13e3, 19e3, 1e6, 2e6, 3e6, 4e6}) points(i++, 0) = place;
  for (const Norm norm : {Norm::euclidean, Norm::manhattan}) check_all(points, {3}, norm);
}

TEST_P(Neighbors, AreFoundForOtherPoints) {
  for (const Index dims : {3, 19}) {
    const Matrix references = whole_points(150, dims, 100);
    const Matrix queries = whole_points(37, dims, 1000, 1);
    expect_lists(search_of(references).around(points_of(queries), {4}), queries, references,
                 Norm::euclidean, {4}, is_any);
  }
}

TEST_P(Neighbors, PassOverTheirOwnGroup) {
  for (const Index dims : {2, 11}) {
    const Matrix points = whole_points(160, dims, 100);
    std::vector<Node> groups(points.rows());
    for (Index i = 0; i < points.rows(); ++i) groups[i] = points(i, 0) > 0 ? 7 : 0;
    expect_lists(search_of(points).around(all_nodes(points.rows()), {2}, groups), points, points,
                 Norm::euclidean, {2}, [&](Index i, Index j) { return groups[i] != groups[j]; });
  }
}

TEST_P(Neighbors, ComeFromTheProbedCellsAlone) {
  const Matrix points = whole_points(200, 21, 100);
  const std::vector<Index> starts{0, 3, 3, 70, 135, 200};
  const std::vector<Node> own = all_nodes(points.rows());
  std::vector<Node> cells;
  for (const Node i : own) cells.insert(cells.end(), {i % 5, (i + 1) % 5});
  const Probes probes{starts, cells, 2};
  const Admits is_probed = [&](Index i, Index j) {
    const Index cell = std::ranges::upper_bound(starts, j) - starts.begin() - 1;
    return i != j && (cell == cells[2 * i] || cell == cells[2 * i + 1]);
  };
  for (const Norm norm : {Norm::euclidean, Norm::manhattan}) {
    SparseRows lists = empty_lists(std::vector<Index>(own.size(), 5), INFINITY, {});
    backend().search_blocks(
        {norm, points_of(points), points_of(points), own.data(), own.data(), own.data(), own.data(),
         points.rows(), lists.starts().data(), lists.values().data()},
        &probes, monitor());
    sort_lists(lists, 1);
    expect_lists(lists, points, points, norm, {5}, is_probed);
  }
}

TEST_P(Neighbors, HaveTheDistancesOfTheCpuToTheBit) {
  for (const Index dims : {5, 50}) {
    const Matrix points = normal_matrix(100, dims);
    const SparseRows found = search_of(points).around_all({4});
    const SparseRows expected =
        ExactSearch(switch_to_reference(), points_of(points), Norm::euclidean, 0, monitor())
            .around_all({4});
    EXPECT_TRUE(std::ranges::equal(found.values(), expected.values()));
  }
}

TEST_P(Neighbors, StopWhenAsked) {
  monitor().stop_after(0);
  for (const Index dims : {2, 20}) {
    const Matrix points = normal_matrix(50, dims);
    EXPECT_THROW((void)search_of(points).around_all({3}), Stopped);
  }
}

CAUSALFOLD_ON_ALL_BACKENDS(Neighbors);

}  // namespace
}  // namespace causalfold
