#include "runtime/backends/vulkan/convoy.h"

#include <algorithm>
#include <utility>

namespace ocrc::runtime {
namespace {

// One runs, and the next is recorded and queued meanwhile. A third would only make them smaller.
constexpr uint32_t kMostTurns = 2;
constexpr uint32_t kMostMembers = 16;
// Larger work fills a GPU without help.
constexpr double kMostFlops = 5e11;
constexpr uint64_t kMostSharedBytes = 256 * kMebibyte;
// The arena holds this many of the largest run, and so more of the usual ones.
constexpr uint32_t kMostShares = 4;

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

uint32_t Convoy::calls() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return calls_;
}

// Growing the arena would pull it from under another submit.
bool Convoy::needs_all(const Member& member) const {
  return member.exclusive || member.recording->arena_bytes_alone() > room_;
}

Convoy::Member* Convoy::last_to_depart() const {
  if (first_ == nullptr || turns_underway_ == kMostTurns) return nullptr;
  if (needs_all(*first_)) return turns_underway_ == 0 ? first_ : nullptr;
  if (!first_->sociable) return first_;
  Member* last = first_;
  uint32_t count = 1;
  double work = last->recording->work();
  uint64_t bytes = last->recording->arena_bytes();
  for (double flops = last->recording->flops(); last->next != nullptr; last = last->next, ++count) {
    if (!last->next->sociable || needs_all(*last->next)) return last;
    const Recording& next = *last->next->recording;
    flops += next.flops();
    work += next.work();
    bytes += next.arena_bytes();
    if (count == kMostMembers || flops > kMostFlops || work > last->most_work || bytes > room_)
      return last;
  }
  // An idle GPU waits for nobody. Otherwise half of the calls gather while the other half run.
  return turns_underway_ == 0 || count >= calls_ / 2 ? last : nullptr;
}

void Convoy::wake_leader() const {
  if (last_to_depart() != nullptr) first_->woken.notify_one();
}

Convoy::State Convoy::wait_for_turn(Member& self) {
  std::unique_lock<std::mutex> lock(mutex_);
  *std::exchange(end_, &self.next) = &self;
  wake_leader();
  Member* last = nullptr;
  while (self.state == State::kWaiting && last == nullptr) {
    if (first_ == &self) last = last_to_depart();
    if (last == nullptr) self.woken.wait(lock);
  }
  if (last == nullptr) return State::kRiding;

  first_ = std::exchange(last->next, nullptr);
  if (first_ == nullptr) end_ = &first_;
  self.exclusive = needs_all(self);
  turns_underway_ += self.exclusive ? kMostTurns : 1;
  wake_leader();
  for (Member* member = self.next; member != nullptr; member = member->next) {
    member->state = State::kRiding;
    member->woken.notify_one();
  }
  return self.state = State::kLeading;
}

Convoy::State Convoy::wait_for_arrival(Member& self) {
  std::unique_lock<std::mutex> lock(mutex_);
  self.woken.wait(lock, [&] { return self.state != State::kRiding; });
  return self.state;
}

void Convoy::end_turn(Member& leader, Status status) {
  const std::lock_guard<std::mutex> lock(mutex_);
  turns_underway_ -= leader.exclusive ? kMostTurns : 1;
  room_ = arena_.size();
  wake_leader();
  for (Member* member = leader.next; member != nullptr; member = member->next) {
    member->state = status == OCRC_OK ? State::kDone : State::kFailed;
    member->woken.notify_one();
  }
}

Status Convoy::grow(Device& device, uint64_t bytes) {
  if (bytes <= arena_.size()) return OCRC_OK;
  ++generation_;
  return arena_.create(device, bytes, Memory::kDevice);
}

Status Convoy::reserve(Device& device, uint64_t bytes) {
  std::unique_lock<std::mutex> lock(mutex_);
  const uint32_t shares = is_short_of_memory_ ? 1 : std::min(calls_, kMostShares);
  const uint64_t roomy = std::max(bytes, std::min(bytes * shares, kMostSharedBytes));
  if (roomy <= room_) return OCRC_OK;
  lock.unlock();

  Member self;
  wait_for_turn(self);
  Status status = grow(device, roomy);
  if (status != OCRC_OK && roomy != bytes) {
    status = grow(device, bytes);
    lock.lock();
    is_short_of_memory_ = true;
    lock.unlock();
  }
  end_turn(self, status);
  return status;
}

// At the ports' capacity, so that every batch that fits them finds its commands recorded.
Status Convoy::place_alone(Device& device, Recording& recording) {
  // The arena is smaller than was reserved only after an allocation has failed.
  OCRC_TRY(grow(device, recording.arena_bytes_alone()));
  return recording.place(device, {arena_.handle(), generation_, 0, recording.capacity()});
}

Status Convoy::execute(Stream& stream, Recording& recording, VkCommandBuffer prologue,
                       Errand& errand) {
  const double most_work = stream.device().pace().most_work();
  // Between the submits of a run that is split, its tensors must stay in the arena.
  const bool splits = recording.work() > most_work;
  // After a shared submit has failed, a call may succeed alone; or it learns that the GPU is dead.
  for (bool sociable = true;; sociable = false) {
    Member self{&recording, splits, sociable, prologue, most_work};
    if (wait_for_turn(self) == State::kRiding) {
      errand.run();
      if (wait_for_arrival(self) == State::kFailed) continue;
      stream.count_submit();
      return OCRC_OK;
    }
    stream.errand = calls() <= 1 ? &errand : nullptr;
    const auto lead = [&] {
      if (self.next != nullptr) return execute_together(stream, self);
      OCRC_TRY(place_alone(stream.device(), recording));
      return splits ? recording.replay(stream, 0, recording.turns(), 1, prologue)
                    : recording.execute(stream, prologue);
    };
    const Status status = lead();
    end_turn(self, status);
    return status;
  }
}

Status Convoy::execute_together(Stream& stream, Member& leader) const {
  VkCommandBuffer submit[kMostMembers + 1];
  size_t count = 0;
  double work = 0;
  uint64_t bytes = 0;
  for (const Member* member = &leader; member != nullptr; member = member->next) {
    Recording& recording = *member->recording;
    OCRC_TRY(
        recording.place(stream.device(), {arena_.handle(), generation_, bytes, recording.cells()}));
    if (member->prologue != VK_NULL_HANDLE) submit[count++] = member->prologue;
    work += recording.work();
    bytes += recording.arena_bytes();
  }
  VkCommandBuffer commands = submit[count++] = stream.scratch();
  OCRC_TRY(stream.begin(commands));
  take_over_arena(stream, commands, arena_.handle());
  VkPipeline bound = VK_NULL_HANDLE;
  for (bool more = true; more;) {
    more = false;
    for (Member* member = &leader; member != nullptr; member = member->next) {
      more |= member->recording->add_level(stream, commands, member->next_step, bound);
    }
    stream.barrier(commands, more ? Barrier::kKernelToKernel : Barrier::kKernelToHost);
  }
  OCRC_TRY(stream.end(commands));
  return stream.execute({submit, count}, work);
}

}  // namespace ocrc::runtime
