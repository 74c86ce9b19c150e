#include "tools/server/workers.h"

namespace ocrc::tools {

Workers::Workers(size_t count) {
  while (threads_.size() < count) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      while (const auto task = next_task(stop)) task();
    });
  }
}

void Workers::post(std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

std::function<void()> Workers::next_task(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  posted_.wait(lock, stop, [this] { return !tasks_.empty(); });
  if (stop.stop_requested()) return {};
  auto task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace ocrc::tools
