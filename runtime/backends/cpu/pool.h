// The threads of an engine, which all its calls share.
//
// Work needs a lane, and there is one lane for each thread that may work at once. A caller takes
// one and does its own tasks; the pool's threads help it with the lanes that no caller wants. So a
// lone page gets every core, and many pages each keep to one.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "runtime/backends/cpu/block.h"
#include "runtime/base/thread.h"
#include "runtime/base/vector.h"

namespace ocrc::runtime::cpu {

struct Lane {
  Block scratch;
  uint64_t wanted = 0;  // of that, by its caller
  bool is_taken = false;
};

class Pool {
 public:
  Pool() = default;
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // Threads that the system refuses are done without.
  Status start(uint32_t lanes, Tally& tally);
  [[nodiscard]] uint32_t lanes() const { return static_cast<uint32_t>(lanes_.size()); }
  // That could help a caller just now.
  [[nodiscard]] uint32_t free_lanes() const { return free_lanes_; }

  // Waits for a lane. It, and all that will help it, have at least this much scratch.
  Status take(uint64_t scratch_bytes, Lane*& lane);
  void give_back(Lane& lane);

  // Calls task(lane, index) for each index below `count`, and returns when all are done.
  template <typename Function>
  void run(Lane& own, size_t count, Function task) {
    run(
        own, count,
        [](void* state, Lane& lane, size_t index) {
          (*static_cast<Function*>(state))(lane, index);
        },
        &task);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Job {
    size_t count;
    void (*task)(void* state, Lane& lane, size_t index);
    void* state;
    uint64_t scratch_bytes;
    std::atomic<size_t> next{0};
    std::atomic<uint32_t> helpers{0};
    Job* later = nullptr;
  };

  void run(Lane& own, size_t count, void (*task)(void*, Lane&, size_t), void* state);
  void serve();
  // Of the jobs with tasks left, the oldest, and a lane for it; false if there is none.
  bool find_work(Job*& job, Lane*& lane);
  void free_lane(Lane& lane);

  Tally* tally_ = nullptr;
  Array<Lane> lanes_;
  Array<Thread> threads_;
  size_t started_ = 0;

  std::mutex mutex_;
  std::condition_variable work_is_there_;
  std::condition_variable lane_is_free_;  // so a helper has left its job, too
  Job* jobs_ = nullptr;
  uint32_t sleepers_ = 0;
  bool closing_ = false;
  // Changed under the lock, but watched without it.
  std::atomic<uint32_t> changes_{0};
  std::atomic<uint32_t> free_lanes_{0};
  std::atomic<uint32_t> waiting_callers_{0};
};

}  // namespace ocrc::runtime::cpu
