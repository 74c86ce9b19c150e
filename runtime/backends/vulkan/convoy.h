// Runs the programs of calls in flight side by side, in one submit. They then share each barrier,
// and their small kernels fill the GPU together.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "runtime/backends/vulkan/recording.h"

namespace ocrc::runtime {

class Convoy {
 public:
  // Around each call, so that a submit knows how many others are worth waiting for.
  void enter();
  void leave();
  [[nodiscard]] bool has_one_call();

  // As recording.execute(), but perhaps in another call's submit, or with others in its own.
  Status execute(Stream& stream, const Recording& recording, VkCommandBuffer prologue);

 private:
  enum class State : uint8_t { kWaiting, kDone, kFailed };

  // Lives on the stack of its thread.
  struct Member {
    const Recording& recording;
    VkCommandBuffer prologue;
    const Pace& pace;
    State state = State::kWaiting;
    uint32_t next_step = 0;
    Member* next = nullptr;
    std::condition_variable woken{};
  };

  // The last of the members that should go now, with those before it; null if they should wait.
  [[nodiscard]] Member* last_to_depart() const;
  void wake_leader() const;
  static Status execute_together(Stream& stream, Member& leader);

  std::mutex mutex_;
  Member* first_ = nullptr;  // of those that wait; it leads the next submit
  Member** end_ = &first_;   // where the next one is linked
  uint32_t calls_ = 0;
  uint32_t submits_underway_ = 0;
};

}  // namespace ocrc::runtime
