#pragma once

#include "runtime/base/status.h"
#include "runtime/base/stopwatch.h"

namespace ocrc::runtime {

// Adds its lifetime to one stage's time, less what other stages were charged meanwhile.
class StageTimer {
 public:
  StageTimer(ocrc_statistics& statistics, double& stage)
      : statistics_(statistics), stage_(stage), charged_before_(charged()) {}
  ~StageTimer() { stage_ += watch_.elapsed_us() - (charged() - charged_before_); }
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;

 private:
  [[nodiscard]] double charged() const { return statistics_.upload_us + statistics_.decode_us; }

  ocrc_statistics& statistics_;
  double& stage_;
  double charged_before_;
  Stopwatch watch_;
};

}  // namespace ocrc::runtime
