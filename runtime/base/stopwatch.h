#pragma once

#include <chrono>

namespace ocrc::runtime {

class Stopwatch {
 public:
  [[nodiscard]] double elapsed_us() const { return Microseconds(Clock::now() - start_).count(); }

  // The time since the last lap.
  double lap_us() {
    const Clock::time_point previous = start_;
    start_ = Clock::now();
    return Microseconds(start_ - previous).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Microseconds = std::chrono::duration<double, std::micro>;

  Clock::time_point start_ = Clock::now();
};

}  // namespace ocrc::runtime
