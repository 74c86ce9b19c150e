// std::thread is no use here: it allocates behind our back and throws when a thread is refused.
#include "runtime/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace ocrc::runtime {
namespace {

constexpr size_t kMaxThreads = 32;

struct Work {
  size_t count;
  Status (*task)(void*, size_t);
  void* state;
  std::atomic<size_t> next{1};
  std::atomic<Status> status{OCRC_OK};
  Message message{};

  void drain() { drain_from(next++); }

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

#ifdef _WIN32
using Thread = HANDLE;

DWORD WINAPI thread_main(void* work) {
  static_cast<Work*>(work)->drain();
  return 0;
}

bool start(Thread& thread, Work& work) {
  thread = CreateThread(nullptr, 0, thread_main, &work, 0, nullptr);
  return thread != nullptr;
}

void join(Thread thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}
#else
using Thread = pthread_t;

void* thread_main(void* work) {
  static_cast<Work*>(work)->drain();
  return nullptr;
}

bool start(Thread& thread, Work& work) {
  return pthread_create(&thread, nullptr, thread_main, &work) == 0;
}

void join(Thread thread) { pthread_join(thread, nullptr); }
#endif

}  // namespace

Status run_in_parallel(size_t count, Status (*task)(void*, size_t), void* state) {
  if (count == 1) return task(state, 0);  // asking for the number of cores costs a system call
  Work work{count, task, state};
  const size_t wanted = std::min({count, size_t{std::thread::hardware_concurrency()}, kMaxThreads});
  Thread threads[kMaxThreads];
  size_t started = 0;
  while (started + 1 < wanted && start(threads[started], work)) ++started;
  work.drain_from(0);
  for (size_t i = 0; i < started; ++i) join(threads[i]);
  return work.status == OCRC_OK ? OCRC_OK : fail(work.status, "%s", work.message.text());
}

}  // namespace ocrc::runtime
