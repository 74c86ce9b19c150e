// Native work that lets other Python threads run, and that a program may end in the middle of.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>

namespace ocrc::python {

// In place of nanobind's gil_scoped_release, with which a daemon thread aborts an ending process.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

using WithoutGil = nanobind::call_guard<Unlocked>;

// For a thread that is not Python's. Does nothing once Python has ended.
void run_unless_ended(const std::function<void()>& task);

// Or libraries and the driver would be torn down under a daemon thread that is still in them.
void await_unlocked_threads_at_exit();

}  // namespace ocrc::python
