// Threads that run tasks in the order in which they come.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ocrc::tools {

// When it is destroyed, running tasks finish and the others are dropped.
class Workers {
 public:
  explicit Workers(size_t count);

  size_t count() const { return threads_.size(); }
  void post(std::function<void()> task);

 private:
  std::function<void()> next_task(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace ocrc::tools
