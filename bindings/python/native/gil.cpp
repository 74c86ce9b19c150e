#include "bindings/python/native/gil.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "sdk/support/stopwatch.h"

namespace ocrc::python {
namespace {

// A call may never end, as when it reads from a pipe.
constexpr double kLongestWaitSeconds = 30;

std::atomic<int> unlocked_threads = 0;
std::atomic<bool> has_ended = false;

}  // namespace

Unlocked::Unlocked() {
  ++unlocked_threads;
  state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  --unlocked_threads;
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Python is ending, and has called pthread_exit. From 3.14, it parks the thread itself.
    for (;;) pause();
  }
}

void run_unless_ended(const std::function<void()>& task) {
  ++unlocked_threads;
  if (!has_ended) task();
  --unlocked_threads;
}

void await_unlocked_threads_at_exit() {
  pthread_atfork(nullptr, nullptr, [] { unlocked_threads = 0; });
  Py_AtExit([] {
    has_ended = true;
    const sdk::Stopwatch waiting;
    while (unlocked_threads > 0 && waiting.seconds() < kLongestWaitSeconds) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
}

}  // namespace ocrc::python
