#pragma once

#include <cstdint>

#include "runtime/plan/context.h"

namespace ocrc::runtime {

struct Profile {
  ocrc_program_profile program{};
  Vector<ocrc_step_profile> steps;
};

Status require_gpu_clock(const Device& device);

// Replays the batch that `program` last ran in `context`, and times it on the GPU's clock.
Status profile_program(Context& context, const Program& program, uint32_t repeats,
                       Profile& profile);

}  // namespace ocrc::runtime
