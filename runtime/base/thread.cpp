#include "runtime/base/thread.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace ocrc::runtime {
namespace {

#ifdef _WIN32
DWORD WINAPI thread_main(void* thread) {
  static_cast<const Thread*>(thread)->run();
  return 0;
}
#else
void* thread_main(void* thread) {
  static_cast<const Thread*>(thread)->run();
  return nullptr;
}
#endif

}  // namespace

bool Thread::start(void (*function)(void*), void* state) {
  function_ = function;
  state_ = state;
#ifdef _WIN32
  handle_ = CreateThread(nullptr, 0, thread_main, this, 0, nullptr);
  return handle_ != nullptr;
#else
  return pthread_create(&handle_, nullptr, thread_main, this) == 0;
#endif
}

void Thread::join() const {
#ifdef _WIN32
  WaitForSingleObject(handle_, INFINITE);
  CloseHandle(handle_);
#else
  pthread_join(handle_, nullptr);
#endif
}

}  // namespace ocrc::runtime
