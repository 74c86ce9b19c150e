// How much work a submit may hold, so that no watchdog takes it for a hang. It follows the speed
// that earlier submits have shown.
#pragma once

#include <atomic>

#include "ocrc.h"
#include "schemas/plan_generated.h"

namespace ocrc::runtime {

// Work is counted in floating-point operations. A GPU does about this many while it moves a byte.
constexpr double kWorkInByte = 8;

inline double work_per_cell(const fb::Step& step) {
  return step.flops_per_cell() + kWorkInByte * step.bytes_per_cell();
}

class Pace {
 public:
  // With `step_by_step` the limit is negative, so that no two steps fit.
  void start(ocrc_device_type type, bool step_by_step);
  [[nodiscard]] double most_work() const { return most_work_; }
  // `us` may include a wait behind other submits, which errs on the safe side.
  void measure(double work, double us);

 private:
  std::atomic<double> most_work_{0};
  double aim_us_ = 0;  // zero where the limit is fixed
};

}  // namespace ocrc::runtime
