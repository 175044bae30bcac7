#pragma once

#include <algorithm>
#include <functional>

#include "core/base/index.hpp"

namespace causalfold {

/// Calls `body(task, worker)` for each task in [0, tasks), handing them out in order. `worker` is
/// below `threads`, and no two calls at a time have the same one. Rethrows the exception of the
/// earliest task that threw, so an error does not depend on the threads. Within a task, it runs on
/// that one thread.
void parallel_tasks(int threads, Index tasks, const std::function<void(Index, int)>& body);

/// The grain of a loop that passes once over each row.
constexpr Index rows_per_task(Index cols) { return ceil_divide(Index{1} << 15, cols + 1); }

/// Calls `body(i)` for each i in [0, count), in tasks of `grain` consecutive values.
template <class Body>
void parallel_for(int threads, Index count, Index grain, const Body& body) {
  parallel_tasks(threads, ceil_divide(count, grain), [&](Index task, int /*worker*/) {
    const Index end = std::min(count, (task + 1) * grain);
    for (Index i = task * grain; i < end; ++i) body(i);
  });
}

}  // namespace causalfold
