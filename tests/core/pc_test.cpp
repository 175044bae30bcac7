#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/causal/constraint_search.hpp"
#include "core/causal/false_discovery.hpp"
#include "core/causal/oracle.hpp"
#include "core/causal/orient.hpp"
#include "core/causal/simulate.hpp"
#include "core/causal/work_budget.hpp"
#include "core/graph/cycles.hpp"
#include "cpu/backend.hpp"

namespace causalfold {
namespace {

ConstraintResult learn(const SimulateDagResult& simulated, const ConstraintOptions& options) {
  Monitor monitor;
  return constraint_search(*cpu::make_backend(),
                           {simulated.columns.view().transposed(), simulated.dag.names}, options,
                           monitor);
}

TEST(Pc, NeverGivesADirectedCycle) {
  Index conflicts = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto simulated =
        simulate_dag({.variables = 15, .samples = 300, .degree = 5, .seed = seed});
    const NamedGraph graph = learn(simulated, {.alpha = 0.2}).graph;
    ASSERT_TRUE(edges_on_cycles({15, graph.edges}).empty()) << seed;
    conflicts += std::ranges::count(graph.statistics, Note::conflict, &EdgeStatistics::note);
  }
  EXPECT_GT(conflicts, 100);
}

TEST(Pc, CallsATripleThatNothingSeparatesAmbiguous) {
  // The skeleton is a path, but the DAG that answers is complete.
  const auto arrow = [](Node from, Node to) { return Edge{from, to, Mark::tail, Mark::arrow}; };
  OracleTest complete(
      {.dag = {3, {arrow(0, 1), arrow(1, 2), arrow(0, 2)}}, .names = {"a", "b", "c"}}, 1);
  Skeleton path{.graph = {3, {{0, 1}, {1, 2}}},
                .evidence = std::vector<Evidence>(2),
                .notes = std::vector<Note>(2),
                .separators = Separators(3)};
  Monitor monitor;
  EXPECT_EQ(orient_pc(path, ColliderRule::majority, {&complete, &monitor, 3, 1e9}).ambiguous, 1);
  EXPECT_TRUE(path.graph.has_both(Mark::tail, 0) && path.graph.has_both(Mark::tail, 1));
}

TEST(Pc, MarksEveryEdgeThatOnlyTheBudgetKept) {
  const auto simulated = simulate_dag({.variables = 40, .samples = 2000, .degree = 5});
  const NamedGraph exact = learn(simulated, {.skeleton = true, .exhaustive = true}).graph;
  const NamedGraph cut = learn(simulated, {.skeleton = true, .budget = 300}).graph;
  ASSERT_GT(cut.edges.size(), exact.edges.size());
  for (std::size_t i = 0; i < cut.edges.size(); ++i) {
    EXPECT_TRUE(std::ranges::count(exact.edges, cut.edges[i]) == 1 ||
                cut.statistics[i].note == Note::cut_short);
  }
}

TEST(Pc, RefusesAValueThatIsNotFinite) {
  auto simulated = simulate_dag({.variables = 4, .samples = 10, .degree = 1});
  simulated.columns(2, 6) = NAN;
  try {
    learn(simulated, {});
    FAIL();
  } catch (const InvalidInput& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("row 7 of column V3")) << error.what();
  }
}

TEST(QValues, FollowBenjaminiAndYekutieli) {
  // Four hypotheses: the factor is 4 (1 + 1/2 + 1/3 + 1/4) = 25/3.
  std::vector<EdgeStatistics> edges{{.p_value = 0.03}, {.p_value = 0.012}, {.p_value = 0.009}};
  set_q_values(edges, 4);
  EXPECT_NEAR(edges[0].q_value, 0.03 * 25 / 3 / 3, 1e-15);
  EXPECT_NEAR(edges[1].q_value, 0.012 * 25 / 3 / 2, 1e-15);
  EXPECT_EQ(edges[2].q_value, edges[1].q_value);
}

TEST(WorkBudget, NeverGrantsMoreThanItHas) {
  EXPECT_EQ(fair_share({1, 10, 10}, 9), 4);
  WorkBudget budget(2, 1000);
  double granted = 0;
  for (int round = 0; round < 50; ++round) {
    const std::vector<double> grants = budget.grant(std::vector{1e9, 1.0});
    granted += grants[0];
    EXPECT_EQ(grants[1], 1);
  }
  EXPECT_LE(granted, 1000);
}

}  // namespace
}  // namespace causalfold
