// Runs the programs of calls in flight side by side, in one submit. They then share each barrier,
// and their small kernels fill the GPU together. No tensor outlives its run, so the calls also
// share one arena: each submit has all of it in turn, and its members lie there end to end.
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
  [[nodiscard]] uint32_t calls();

  // Makes room for a run of `bytes`, and if memory allows for others like it. Nothing shrinks.
  Status reserve(Device& device, uint64_t bytes);

  // Runs the recording after `prologue`, perhaps in another call's submit, or with others in its
  // own. The errand is done meanwhile, unless another call would have to wait for it.
  Status execute(Stream& stream, Recording& recording, VkCommandBuffer prologue, Errand& errand);

  // Calls `work`, which returns a status, while `recording` has the arena to itself.
  template <typename Work>
  Status alone(Device& device, Recording& recording, Work work) {
    Member self{&recording};
    wait_for_turn(self);
    Status status = place_alone(device, recording);
    if (status == OCRC_OK) status = work();
    end_turn(self, status);
    return status;
  }

 private:
  enum class State : uint8_t { kWaiting, kLeading, kRiding, kDone, kFailed };

  // Lives on the stack of its thread.
  struct Member {
    Recording* recording = nullptr;
    bool exclusive = true;  // no other submit may be underway during its turn
    bool sociable = false;  // it may share a submit
    VkCommandBuffer prologue = VK_NULL_HANDLE;
    double most_work = 0;  // in a submit
    State state = State::kWaiting;
    uint32_t next_step = 0;
    Member* next = nullptr;
    std::condition_variable woken{};
  };

  // Returns once `self` leads a turn, which it must end, or rides in another's.
  State wait_for_turn(Member& self);
  State wait_for_arrival(Member& self);
  void end_turn(Member& leader, Status status);
  [[nodiscard]] bool needs_all(const Member& member) const;
  // The last of the members that should go now, with those before it; null if they should wait.
  [[nodiscard]] Member* last_to_depart() const;
  void wake_leader() const;

  // Only in an exclusive turn.
  Status grow(Device& device, uint64_t bytes);
  Status place_alone(Device& device, Recording& recording);
  Status execute_together(Stream& stream, Member& leader) const;

  Buffer arena_;
  uint64_t generation_ = 0;  // a new buffer may get the old one's handle

  std::mutex mutex_;
  uint64_t room_ = 0;  // the arena's size, which may be read outside a turn
  bool is_short_of_memory_ = false;
  Member* first_ = nullptr;  // of those that wait; it leads the next turn
  Member** end_ = &first_;   // where the next one is linked
  uint32_t calls_ = 0;
  uint32_t turns_underway_ = 0;  // an exclusive one counts for all that there may be
};

}  // namespace ocrc::runtime
