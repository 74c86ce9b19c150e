#pragma once

#include <cstdint>

#include "runtime/plan/context.h"

namespace ocrc::runtime {

struct Profile {
  ocrc_program_profile program{};
  Vector<ocrc_step_profile> steps;
};

// All but its time.
ocrc_step_profile describe_step(const Program& program, const fb::Step& step,
                                const BatchSize& batch);

// Replays the batch that `program` last ran in `context`, and times it.
Status profile_program(Context& context, const Program& program, uint32_t repeats,
                       Profile& profile);

}  // namespace ocrc::runtime
