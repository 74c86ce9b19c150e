// A kernel's SPIR-V, which a plan may store packed.
#pragma once

#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

constexpr uint32_t kSpirvMagic = 0x07230203;

// For a pipeline of a verified plan.
inline uint32_t spirv_words(const fb::Pipeline& pipeline) {
  return pipeline.packed() != nullptr ? pipeline.packed()->words() : pipeline.spirv()->size();
}

// The pieces are checked here, and not when the plan is opened, since most are never needed.
Status unpack_spirv(const fb::Plan& plan, const fb::Pipeline& pipeline, Vector<uint32_t>& words);

}  // namespace ocrc::runtime
