// A fixed amount of something, such as bytes or pixels, of which threads hold shares.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

namespace ocrc::sdk {

class Budget {
 public:
  explicit Budget(uint64_t capacity) : capacity_(capacity) {}

  uint64_t capacity() const { return capacity_; }
  uint64_t used() const {
    const std::lock_guard lock(mutex_);
    return used_;
  }

 private:
  friend class Share;

  const uint64_t capacity_;
  std::mutex turn_;  // held while waiting, so that small shares do not overtake a large one
  mutable std::mutex mutex_;
  std::condition_variable freed_;
  uint64_t used_ = 0;
};

class Share {
 public:
  explicit Share(Budget& budget) : budget_(budget) {}
  Share(Share&& other) noexcept : budget_(other.budget_), size_(std::exchange(other.size_, 0)) {}
  ~Share() { shrink(size_); }

  // Whether it could grow by this much if no other share were held.
  bool could_grow(uint64_t amount) const { return size_ + amount <= budget_.capacity_; }
  const Budget& budget() const { return budget_; }

  [[nodiscard]] bool try_grow(uint64_t amount) {
    const std::lock_guard lock(budget_.mutex_);
    return take(amount);
  }

  // A failure frees the whole share in the same step. Otherwise shares that grow side by side would
  // all fail at the limit, though some could have finished.
  [[nodiscard]] bool grow_or_give_up(uint64_t amount) {
    const std::lock_guard lock(budget_.mutex_);
    if (take(amount)) return true;
    budget_.used_ -= std::exchange(size_, 0);
    return false;
  }

  void wait_to_grow(uint64_t amount) {
    const std::lock_guard turn(budget_.turn_);
    std::unique_lock lock(budget_.mutex_);
    budget_.freed_.wait(lock, [&] { return take(amount); });
  }

  void shrink(uint64_t amount) {
    const std::lock_guard lock(budget_.mutex_);
    if (amount > size_) amount = size_;  // it may have been given up
    size_ -= amount;
    budget_.used_ -= amount;
    budget_.freed_.notify_one();
  }

 private:
  bool take(uint64_t amount) {
    if (budget_.used_ + amount > budget_.capacity_) return false;
    size_ += amount;
    budget_.used_ += amount;
    return true;
  }

  Budget& budget_;
  uint64_t size_ = 0;
};

}  // namespace ocrc::sdk
