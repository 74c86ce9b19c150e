#include "runtime/backends/cpu/pool.h"

#include <hwy/cache_control.h>

#include "runtime/backends/cpu/instruction_sets.h"
#include "runtime/base/stopwatch.h"

namespace ocrc::runtime::cpu {
namespace {

// Waking a thread takes about as long as a small step, so it stays awake from one to the next.
template <typename Condition>
bool spin_until(const Condition& holds) {
  constexpr double kMostMicroseconds = 200;
  const Stopwatch watch;
  while (!holds()) {
    if (watch.elapsed_us() > kMostMicroseconds) return false;
    for (int i = 0; i < 8; ++i) hwy::Pause();
  }
  return true;
}

// The lock is held only for moments, and sleeping on it would cost far more.
void lock_eagerly(std::unique_lock<std::mutex>& lock) {
  if (!spin_until([&] { return lock.owns_lock() || lock.try_lock(); })) lock.lock();
}

}  // namespace

Status Pool::start(uint32_t lanes, Tally& tally) {
  tally_ = &tally;
  OCRC_TRY(lanes_.create(lanes));
  OCRC_TRY(threads_.create(lanes - 1));
  free_lanes_ = lanes;
  const auto serve = [](void* pool) { static_cast<Pool*>(pool)->serve(); };
  while (started_ < threads_.size() && threads_[started_].start(serve, this)) ++started_;
  return OCRC_OK;
}

Pool::~Pool() {
  {
    const Lock lock(mutex_);
    closing_ = true;
    ++changes_;
  }
  work_is_there_.notify_all();
  for (size_t i = 0; i < started_; ++i) threads_[i].join();
}

Status Pool::take(uint64_t scratch_bytes, Lane*& lane) {
  Lock lock(mutex_);
  ++waiting_callers_;
  lane_is_free_.wait(lock, [this] { return free_lanes_ != 0; });
  --waiting_callers_;
  lane = nullptr;
  for (Lane& other : lanes_) {
    if (other.is_taken) continue;
    // A helper whose scratch is too small stays out.
    const Status status = other.scratch.reserve(scratch_bytes, *tally_);
    if (lane != nullptr) continue;
    OCRC_TRY(status);
    lane = &other;
  }
  lane->is_taken = true;
  lane->wanted = scratch_bytes;
  --free_lanes_;
  return OCRC_OK;
}

void Pool::free_lane(Lane& lane) {
  lane.is_taken = false;
  ++free_lanes_;
  lane_is_free_.notify_all();
}

void Pool::give_back(Lane& lane) {
  const Lock lock(mutex_);
  free_lane(lane);
  if (jobs_ == nullptr) return;
  ++changes_;
  work_is_there_.notify_one();
}

void Pool::run(Lane& own, size_t count, void (*task)(void*, Lane&, size_t), void* state) {
  const FloatMode mode;
  if (count <= 1 || started_ == 0) {
    for (size_t index = 0; index < count; ++index) task(state, own, index);
    return;
  }
  Job job{count, task, state, own.wanted};
  job.next = 1;  // the caller keeps to the first rows, which are then in its own cache
  Lock lock(mutex_, std::defer_lock);
  lock_eagerly(lock);
  Job** link = &jobs_;
  while (*link != nullptr) link = &(*link)->later;
  *link = &job;
  ++changes_;
  const size_t to_wake = std::min<size_t>({count - 1, free_lanes_, sleepers_});
  lock.unlock();
  for (size_t i = 0; i < to_wake; ++i) work_is_there_.notify_one();

  for (size_t index = 0; index < count; index = job.next++) task(state, own, index);

  lock_eagerly(lock);
  link = &jobs_;
  while (*link != &job) link = &(*link)->later;
  *link = job.later;
  lock.unlock();
  const auto all_have_left = [&] { return job.helpers == 0; };
  if (spin_until(all_have_left)) return;
  lock.lock();
  lane_is_free_.wait(lock, all_have_left);
}

bool Pool::find_work(Job*& job, Lane*& lane) {
  if (free_lanes_ <= waiting_callers_) return false;
  for (job = jobs_; job != nullptr; job = job->later) {
    // From the last lane, since callers take the first.
    for (size_t i = lanes_.size(); job->next < job->count && i-- > 0;) {
      lane = &lanes_[i];
      if (!lane->is_taken && lane->scratch.size() >= job->scratch_bytes) return true;
    }
  }
  return false;
}

void Pool::serve() {
  const FloatMode mode;
  Lock lock(mutex_);
  for (bool has_spun = true; !closing_;) {
    Job* job = nullptr;
    Lane* lane = nullptr;
    if (find_work(job, lane)) {
      lane->is_taken = true;
      --free_lanes_;
      ++job->helpers;
      lock.unlock();
      while (waiting_callers_ <= free_lanes_) {
        const size_t index = job->next++;
        if (index >= job->count) break;
        job->task(job->state, *lane, index);
      }
      lock_eagerly(lock);
      free_lane(*lane);
      --job->helpers;
      has_spun = false;
    } else if (has_spun || free_lanes_ == 0) {
      ++sleepers_;
      work_is_there_.wait(lock);
      --sleepers_;
      has_spun = false;
    } else {
      const uint32_t seen = changes_;
      lock.unlock();
      has_spun = !spin_until([&] { return changes_ != seen || free_lanes_ == 0; });
      lock_eagerly(lock);
    }
  }
}

}  // namespace ocrc::runtime::cpu
