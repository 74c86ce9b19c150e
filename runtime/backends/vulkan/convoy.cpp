#include "runtime/backends/vulkan/convoy.h"

#include <utility>

namespace ocrc::runtime {
namespace {

// One runs, and the next is recorded and queued meanwhile. A third would only make them smaller.
constexpr uint32_t kMostSubmits = 2;
constexpr uint32_t kMostMembers = 16;
// Larger work fills a GPU without help.
constexpr double kMostFlops = 5e11;

}  // namespace

void Convoy::enter() {
  const std::lock_guard<std::mutex> lock(mutex_);
  ++calls_;
}

void Convoy::leave() {
  const std::lock_guard<std::mutex> lock(mutex_);
  --calls_;
  wake_leader();
}

bool Convoy::has_one_call() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return calls_ == 1;
}

Convoy::Member* Convoy::last_to_depart() const {
  if (first_ == nullptr || submits_underway_ == kMostSubmits) return nullptr;
  Member* last = first_;
  uint32_t count = 1;
  double work = last->recording.work();
  for (double flops = last->recording.flops(); last->next != nullptr; last = last->next, ++count) {
    flops += last->next->recording.flops();
    work += last->next->recording.work();
    if (count == kMostMembers || flops > kMostFlops || work > last->pace.most_work()) return last;
  }
  // An idle GPU waits for nobody. Otherwise half of the calls gather while the other half run.
  return submits_underway_ == 0 || count >= calls_ / 2 ? last : nullptr;
}

void Convoy::wake_leader() const {
  if (last_to_depart() != nullptr) first_->woken.notify_one();
}

Status Convoy::execute(Stream& stream, const Recording& recording, VkCommandBuffer prologue) {
  Member self{recording, prologue, stream.device().pace()};
  std::unique_lock<std::mutex> lock(mutex_);
  *std::exchange(end_, &self.next) = &self;
  wake_leader();
  Member* last = nullptr;
  while (self.state == State::kWaiting && last == nullptr) {
    if (first_ == &self) last = last_to_depart();
    if (last == nullptr) self.woken.wait(lock);
  }
  if (self.state == State::kDone) {
    stream.count_submit();
    return OCRC_OK;
  }
  if (self.state == State::kFailed) {
    // Alone it may succeed; if the device is dead, this thread gets the message too.
    lock.unlock();
    return recording.execute(stream, prologue);
  }

  first_ = std::exchange(last->next, nullptr);
  if (first_ == nullptr) end_ = &first_;
  ++submits_underway_;
  wake_leader();
  lock.unlock();
  const Status status =
      last == &self ? recording.execute(stream, prologue) : execute_together(stream, self);
  lock.lock();
  --submits_underway_;
  wake_leader();
  for (Member* member = self.next; member != nullptr; member = member->next) {
    member->state = status == OCRC_OK ? State::kDone : State::kFailed;
    member->woken.notify_one();
  }
  return status;
}

Status Convoy::execute_together(Stream& stream, Member& leader) {
  VkCommandBuffer submit[kMostMembers + 1];
  size_t count = 0;
  double work = 0;
  for (const Member* member = &leader; member != nullptr; member = member->next) {
    if (member->prologue != VK_NULL_HANDLE) submit[count++] = member->prologue;
    work += member->recording.work();
  }
  VkCommandBuffer commands = submit[count++] = stream.scratch();
  OCRC_TRY(stream.begin(commands));
  for (bool more = true; more;) {
    more = false;
    for (Member* member = &leader; member != nullptr; member = member->next) {
      more |= member->recording.add_level(stream, commands, member->next_step);
    }
    stream.barrier(commands, more ? Barrier::kKernelToKernel : Barrier::kKernelToHost);
  }
  OCRC_TRY(stream.end(commands));
  return stream.execute({submit, count}, work);
}

}  // namespace ocrc::runtime
