#include "sdk/reading/workers.h"

namespace ocrc::sdk {

Workers::~Workers() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  posted_.notify_all();
}

void Workers::post(Task task) {
  {
    const std::lock_guard lock(mutex_);
    if (tasks_.size() >= idle_ && threads_.size() < count_) {
      threads_.emplace_back([this] {
        while (const Task next = next_task()) run_(next);
      });
    }
    if (tasks_.empty()) since_progress_ = {};
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

double Workers::seconds_stuck() const {
  const std::lock_guard lock(mutex_);
  return tasks_.empty() ? 0 : since_progress_.seconds();
}

Workers::Task Workers::next_task() {
  std::unique_lock lock(mutex_);
  ++idle_;
  posted_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
  --idle_;
  if (stopping_) return {};
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  since_progress_ = {};
  return task;
}

}  // namespace ocrc::sdk
