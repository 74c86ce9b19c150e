#include "runtime/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "runtime/base/memory.h"
#include "runtime/base/thread.h"

namespace ocrc::runtime {
namespace {

#ifdef __EMSCRIPTEN__
constexpr size_t kMaxThreads = 1;  // a browser's are started beforehand, and all are the engine's
#else
constexpr size_t kMaxThreads = 32;
#endif

struct Work {
  size_t count;
  Status (*task)(void*, size_t);
  void* state;
  ocrc_allocator allocator = this_threads_allocator();
  std::atomic<size_t> next{1};
  std::atomic<Status> status{OCRC_OK};
  Message message{};

  void drain() {
    const AllocatorScope scope(allocator);
    drain_from(next++);
  }

  void drain_from(size_t index) {
    for (; index < count && status == OCRC_OK; index = next++) {
      const Status outcome = task(state, index);
      Status none = OCRC_OK;
      if (outcome != OCRC_OK && status.compare_exchange_strong(none, outcome)) {
        message.append("%s", last_error());
      }
    }
  }
};

}  // namespace

Status run_in_parallel(size_t count, Status (*task)(void*, size_t), void* state) {
  if (count == 1) return task(state, 0);
  static const size_t cores = std::thread::hardware_concurrency();  // asking costs a system call
  Work work{count, task, state};
  const size_t wanted = std::min({count, cores, kMaxThreads});
  Thread threads[kMaxThreads];
  size_t started = 0;
  const auto drain = [](void* shared) { static_cast<Work*>(shared)->drain(); };
  while (started + 1 < wanted && threads[started].start(drain, &work)) ++started;
  work.drain_from(0);
  for (size_t i = 0; i < started; ++i) threads[i].join();
  return work.status == OCRC_OK ? OCRC_OK : fail(work.status, "%s", work.message.text());
}

}  // namespace ocrc::runtime
