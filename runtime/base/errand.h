// Work for the host, to be done while it would otherwise wait for a device.
#pragma once

#include <utility>

#include "runtime/base/parallel.h"

namespace ocrc::runtime {

class Errand {
 public:
  // Calls `wait`, and `chore` once. A long chore gets a thread. Another is done inside `wait` if a
  // back end finds the time, or else after it.
  template <typename Wait, typename Chore>
  Status during(Wait wait, Chore chore, bool is_long) {
    if (is_long)
      return run_in_parallel(2, [&](size_t task) { return task == 0 ? wait() : chore(); });
    chore_ = [](void* state) { return (*static_cast<Chore*>(state))(); };
    state_ = &chore;
    const Status waited = wait();
    if (waited == OCRC_OK) run();
    chore_ = nullptr;
    state_ = nullptr;
    return waited == OCRC_OK ? outcome_ : waited;
  }

  // Does the chore, if one is due.
  void run() {
    if (chore_ != nullptr) outcome_ = std::exchange(chore_, nullptr)(state_);
  }

 private:
  Status (*chore_)(void*) = nullptr;
  void* state_ = nullptr;
  Status outcome_ = OCRC_OK;
};

}  // namespace ocrc::runtime
