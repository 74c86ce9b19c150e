// Independent jobs on all cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace ocrc::compiler {

// Calls job(0) to job(count - 1), and passes on an exception that any of them throws.
inline void parallel_for(size_t count, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(
      std::min<size_t>(count, std::max(std::thread::hardware_concurrency(), 1U)));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t index = next++; index < count; index = next++) job(index);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace ocrc::compiler
