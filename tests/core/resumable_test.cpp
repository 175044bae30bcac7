#include "core/causal/resumable_test.hpp"

#include <gtest/gtest.h>

#include "core/base/checkpoint.hpp"
#include "core/base/permutation.hpp"
#include "core/causal/oracle.hpp"
#include "tests/core/random_graphs.hpp"

namespace causalfold {
namespace {

constexpr Node resumed_nodes = 10;
constexpr int resumed_depth = 2;

/// Counts the parts that it is given, and asks for a stop in one of them.
class InterruptedOracle final : public OracleTest {
 public:
  explicit InterruptedOracle(int stopping_part = 0)
      : OracleTest({random_dag(resumed_nodes, 2, 1), std::vector<std::string>(resumed_nodes)}, 1),
        stopping_part_(stopping_part) {}

  [[nodiscard]] int parts() const { return parts_; }

  std::vector<Evidence> test_subsets(const SearchBatch& batch, int size,
                                     Monitor& monitor) override {
    begin_part(monitor);
    return OracleTest::test_subsets(batch, size, monitor);
  }
  std::vector<SeparatorCount> count_separators(const SearchBatch& batch,
                                               Monitor& monitor) override {
    begin_part(monitor);
    return OracleTest::count_separators(batch, monitor);
  }

 private:
  void begin_part(Monitor& monitor) {
    if (++parts_ == stopping_part_) monitor.stop_after(0);
  }

  int stopping_part_;
  int parts_ = 0;
};

/// Each pair has a slot, and is searched from both ends, with pools of different sizes.
SearchBatch batch_of_all_pairs() {
  SearchBatch batch{.slot_count = Index{resumed_nodes} * resumed_nodes};
  for (Node x = 0; x < resumed_nodes; ++x) {
    std::vector<Node> pool = all_nodes(resumed_nodes);
    std::erase(pool, x);
    std::vector<SearchEntry> targets;
    targets.reserve(pool.size());
    for (const Node y : pool)
      targets.push_back({y, 0, Index{std::min(x, y)} * resumed_nodes + std::max(x, y)});
    pool.resize(3 + x % 4);
    batch.add(x, pool, targets, resumed_depth, resumed_depth);
  }
  return batch;
}

/// `ask(test, monitor)` must give what the oracle says to the whole batch, wherever it was stopped.
template <class Ask>
void expect_parts_to_resume(const Ask& ask) {
  constexpr double part_size = 50;
  InterruptedOracle whole;
  InterruptedOracle unstopped;
  Monitor plain;
  const auto expected = ask(whole, plain);
  ASSERT_LT(std::ranges::count(expected, expected.front()), std::ssize(expected));
  ResumableTest in_parts(unstopped, part_size * unstopped.traits().price);
  EXPECT_EQ(ask(in_parts, plain), expected);
  ASSERT_GT(unstopped.parts(), 3);

  for (int stop = 1; stop <= unstopped.parts(); ++stop) {
    Checkpoint checkpoint({}, [](const Checkpoint::Records& /*records*/) {}, 0);
    const auto run = [&](InterruptedOracle& oracle) {
      Monitor monitor;
      monitor.set_checkpoint(&checkpoint);
      ResumableTest test(oracle, part_size * oracle.traits().price);
      return ask(test, monitor);
    };
    InterruptedOracle first(stop);
    InterruptedOracle second;
    run(first);
    EXPECT_EQ(run(second), expected) << stop;
    // Only the part that was stopped is done twice.
    EXPECT_EQ(first.parts(), stop);
    EXPECT_EQ(first.parts() + second.parts(), unstopped.parts() + 1);
  }
}

TEST(ResumableTest, SeparatesInPartsAsInOneBatch) {
  expect_parts_to_resume([](IndependenceTest& test, Monitor& monitor) {
    std::vector<bool> separated;
    for (const Evidence& found : test.test_subsets(batch_of_all_pairs(), resumed_depth, monitor))
      separated.push_back(found.separated);
    return separated;
  });
}

TEST(ResumableTest, CountsInPartsAsInOneBatch) {
  expect_parts_to_resume([](IndependenceTest& test, Monitor& monitor) {
    return test.count_separators(batch_of_all_pairs(), monitor);
  });
}

}  // namespace
}  // namespace causalfold
