#pragma once

#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

struct VerifiedPlan {
  const fb::Plan* root = nullptr;
  uint64_t checksum = 0;
};

// Checks the checksum, the flatbuffer, then every index and range, so that the rest of the runtime
// can use a plan without checking it. Messages call the plan `name`.
Status verify_plan(Span<const uint8_t> file, const char* name, VerifiedPlan& plan);

}  // namespace ocrc::runtime
