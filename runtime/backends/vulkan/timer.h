// Times a recording's steps on the GPU's clock.
#pragma once

#include "runtime/backends/vulkan/recording.h"

namespace ocrc::runtime {

Status require_gpu_clock(const Device& device);
// As Context::time_steps.
Status time_on_gpu(Stream& stream, const Recording& recording, uint32_t repeats,
                   Span<double> totals_us);

}  // namespace ocrc::runtime
