#pragma once

#include <cstddef>

#include "runtime/base/status.h"

namespace ocrc::runtime {

// Runs task(state, 0) to task(state, count - 1) on all cores, and stops early at a failure, whose
// message becomes the caller's. Where threads are refused, the caller's thread does the work.
// Task 0 always runs on that thread, and all use its allocator.
Status run_in_parallel(size_t count, Status (*task)(void* state, size_t index), void* state);

template <typename Task>
Status run_in_parallel(size_t count, Task task) {
  return run_in_parallel(
      count, [](void* state, size_t index) { return (*static_cast<Task*>(state))(index); }, &task);
}

}  // namespace ocrc::runtime
