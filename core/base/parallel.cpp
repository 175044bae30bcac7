// The caller works on its tasks itself, and waits only for threads that have taken one. A barrier
// for all threads, as OpenMP has, costs a time slice in each loop once another program has a core.
#include "core/base/parallel.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace causalfold {
namespace {

thread_local bool is_in_task = false;

class TaskQueue {
 public:
  TaskQueue(int threads, Index tasks, const std::function<void(Index, int)>& body)
      : threads_(threads), end_(tasks), body_(&body) {}

  void work() {
    const int worker = workers_++;
    if (worker >= threads_) return;
    is_in_task = true;
    for (Index task = next_++; task < end_; task = next_++) {
      try {
        (*body_)(task, worker);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (task < end_) {
          end_ = task;
          error_ = std::current_exception();
        }
      }
    }
    is_in_task = false;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  int threads_;
  std::atomic<Index> next_ = 0;
  std::atomic<Index> end_;
  std::atomic<int> workers_ = 0;
  const std::function<void(Index, int)>* body_;
  std::mutex mutex_;
  std::exception_ptr error_;
};

/// For waiting until a condition on some atomics holds.
class Signal {
 public:
  template <class Condition>
  void wait(const Condition& holds) {
    // Most waits are shorter than falling asleep and waking.
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    while (std::chrono::steady_clock::now() < bedtime) {
      if (holds()) return;
      std::this_thread::yield();  // There may be more threads than cores.
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, holds);
  }

  void notify() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
};

/// The threads that help one thread, and end with it.
class Helpers {
 public:
  ~Helpers() {
    offers_ = closed;
    offered_.notify();
  }

  void work_through(TaskQueue& queue, Index count) {
    while (std::ssize(threads_) < count) threads_.emplace_back([this] { help(); });
    queue_ = &queue;
    ++offers_;
    offered_.notify();
    queue.work();
    queue_ = nullptr;
    left_.wait([&] { return busy_ == 0; });
  }

 private:
  static constexpr Index closed = -1;

  void help() {
    for (Index seen = 0; seen != closed;) {
      offered_.wait([&] { return offers_ != seen; });
      seen = offers_;
      ++busy_;
      if (TaskQueue* queue = queue_) queue->work();
      if (--busy_ == 0) left_.notify();
    }
  }

  std::atomic<TaskQueue*> queue_ = nullptr;
  std::atomic<Index> offers_ = 0;
  std::atomic<int> busy_ = 0;
  Signal offered_;
  Signal left_;
  std::vector<std::jthread> threads_;  ///< Last, so that they end first.
};

}  // namespace

void parallel_tasks(int threads, Index tasks, const std::function<void(Index, int)>& body) {
  if (threads == 1 || tasks <= 1 || is_in_task) {
    for (Index task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  thread_local Helpers helpers;
  TaskQueue queue(threads, tasks, body);
  helpers.work_through(queue, std::min<Index>(threads, tasks) - 1);
  queue.rethrow();
}

}  // namespace causalfold
