#include "core/base/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

namespace causalfold {
namespace {

TEST(ParallelTasks, RunOnceEachOnWorkersThatAreNeverShared) {
  for (int round = 0; round < 300; ++round) {
    const int threads = 1 + round % 5;
    std::vector<std::atomic<int>> runs(round % 17);
    std::vector<std::atomic<bool>> is_busy(threads);
    parallel_tasks(threads, std::ssize(runs), [&](Index task, int worker) {
      EXPECT_FALSE(is_busy.at(worker).exchange(true));
      std::this_thread::yield();
      ++runs[task];
      is_busy[worker] = false;
    });
    for (const std::atomic<int>& count : runs) ASSERT_EQ(count, 1);
  }
}

TEST(ParallelTasks, WakeAllTheirThreads) {
  constexpr int threads = 3;
  for (int round = 0; round < 3; ++round) {
    std::latch all_started(threads);
    std::vector<int> workers(threads);
    parallel_tasks(threads, threads, [&](Index task, int worker) {
      all_started.arrive_and_wait();
      workers[task] = worker;
    });
    EXPECT_TRUE(std::ranges::is_permutation(workers, std::vector{0, 1, 2}));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));  // Until they are asleep.
  }
}

TEST(ParallelTasks, RethrowTheEarliestError) {
  for (int round = 0; round < 50; ++round) {
    try {
      parallel_tasks(4, 100, [](Index task, int /*worker*/) {
        if (task % 7 == 5) throw std::runtime_error(std::to_string(task));
      });
      FAIL() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
      EXPECT_STREQ(error.what(), "5");
    }
  }
}

TEST(ParallelTasks, StayOnTheThreadOfAnOuterTask) {
  std::atomic<int> strays = 0;
  parallel_for(3, 12, 1, [&](Index /*outer*/) {
    parallel_for(3, 12, 1, [&, own = std::this_thread::get_id()](Index /*inner*/) {
      strays += static_cast<int>(std::this_thread::get_id() != own);
    });
  });
  EXPECT_EQ(strays, 0);
}

}  // namespace
}  // namespace causalfold
