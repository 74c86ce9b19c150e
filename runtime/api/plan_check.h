// Whether a file is a plan that the runtime can use.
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

// The same in two parts, since the checksum reads every byte and can run beside other work. After
// the first, the plan is safe to read; nothing of it may reach a GPU before the second holds.
Status verify_structure(Span<const uint8_t> file, const char* name, VerifiedPlan& plan);
bool checksum_holds(Span<const uint8_t> file, const VerifiedPlan& plan);
Status refuse_damaged(const char* name);

}  // namespace ocrc::runtime
