// Threads that run tasks in the order in which they come.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "sdk/support/stopwatch.h"

namespace ocrc::sdk {

// A thread starts when there is first work for it. When this is destroyed, running tasks finish and
// the others are dropped.
class Workers {
 public:
  using Task = std::function<void()>;
  using Runner = void (*)(const Task& task);

  explicit Workers(
      size_t count, Runner run = [](const Task& task) { task(); })
      : count_(count), run_(run) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  size_t count() const { return count_; }
  void post(Task task);
  // How long tasks have been waiting without any of them starting.
  double seconds_stuck() const;

 private:
  Task next_task();

  const size_t count_;
  const Runner run_;
  mutable std::mutex mutex_;
  Stopwatch since_progress_;
  std::condition_variable posted_;
  std::deque<Task> tasks_;
  size_t idle_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace ocrc::sdk
