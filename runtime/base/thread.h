// std::thread is no use here: it allocates behind our back and throws when a thread is refused.
#pragma once

#ifndef _WIN32
#include <pthread.h>
#endif

namespace ocrc::runtime {

class Thread {
 public:
  // False if the system refuses. Otherwise this object must stay where it is until join().
  [[nodiscard]] bool start(void (*function)(void* state), void* state);
  void join() const;
  // What the new thread does.
  void run() const { function_(state_); }

 private:
  void (*function_)(void*) = nullptr;
  void* state_ = nullptr;
#ifdef _WIN32
  void* handle_ = nullptr;
#else
  pthread_t handle_{};
#endif
};

}  // namespace ocrc::runtime
