#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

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

// How many threads `work` is worth, if each needs `least_share` of it to repay its start.
constexpr uint32_t threads_for(uint64_t work, uint64_t least_share, uint32_t most) {
  return static_cast<uint32_t>(std::clamp<uint64_t>(work / least_share, 1, most));
}

// Calls task(row) for rows 0 to `rows` - 1, of which each thread takes one band.
template <typename Task>
Status for_each_row(uint32_t rows, uint32_t threads, Task task) {
  return run_in_parallel(threads, [&](uint64_t band) {
    const auto end = static_cast<uint32_t>(rows * (band + 1) / threads);
    for (auto row = static_cast<uint32_t>(rows * band / threads); row < end; ++row) task(row);
    return OCRC_OK;
  });
}

}  // namespace ocrc::runtime
