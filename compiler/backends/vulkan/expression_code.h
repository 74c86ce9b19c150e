// Generates the GLSL of fused pointwise work.
#pragma once

#include <string_view>

#include "compiler/backends/vulkan/kernel_writer.h"

namespace ocrc::compiler {

// Group name(Place place, uint group, Group value), where `value` is what the stage's node made.
// Binds every other tensor that the epilogue reads.
void write_epilogue(KernelWriter& writer, std::string_view name, const Stage& stage);

// f16vec2 name(f16vec2 value), for an expression that is_activation().
void write_half_activation(KernelWriter& writer, std::string_view name,
                           const Expression& activation);

}  // namespace ocrc::compiler
