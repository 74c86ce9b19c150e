#include "runtime/plan/profile.h"

namespace ocrc::runtime {

ocrc_step_profile describe_step(const Program& program, const fb::Step& step,
                                const BatchSize& batch) {
  const auto cells = static_cast<double>(batch.cells());
  ocrc_step_profile profile{};
  profile.label = step.label()->c_str();
  profile.pipeline = kernel_name(program.variant->spec(), step);
  profile.tuning_key = flatbuffers::GetCstring(step.tuning_key());
  profile.tile = flatbuffers::GetCstring(step.tile());
  profile.level = step.level();
  profile.workgroups =
      static_cast<uint32_t>(evaluate(*step.grid_x(), batch) * evaluate(*step.grid_y(), batch));
  profile.flops = step.flops_per_cell() * cells;
  profile.bytes = step.bytes_per_cell() * cells;
  return profile;
}

Status profile_program(Context& context, const Program& program, uint32_t repeats,
                       Profile& profile) {
  const BatchSize batch = context.ports(program).batch();
  if (batch.items == 0) {
    return fail(OCRC_INVALID_ARGUMENT, "\"%s\" has not run yet. Make a call that runs it first.",
                program.name());
  }
  const auto& steps = *program.spec->steps();
  double whole_us = 0;
  OCRC_TRY(context.time_steps(program, repeats, {&whole_us, 1}));
  Vector<double> steps_us;
  OCRC_TRY(steps_us.assign(steps.size(), 0));
  OCRC_TRY(context.time_steps(program, repeats, steps_us));

  profile.program = {batch.items, static_cast<uint32_t>(batch.cells()), steps.size(),
                     whole_us / repeats};
  OCRC_TRY(profile.steps.resize(steps.size()));
  for (uint32_t i = 0; i < steps.size(); ++i) {
    profile.steps[i] = describe_step(program, *steps[i], batch);
    profile.steps[i].gpu_us = steps_us[i] / repeats;
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
