// One function for each kernel family, which writes the kernel of a fusion.
#pragma once

#include "compiler/backends/vulkan/kernel_writer.h"

namespace ocrc::compiler {

Kernel map_kernel(KernelWriter writer, const Fusion& fusion);
Kernel chain_kernel(KernelWriter writer, const Fusion& fusion);
Kernel gate_kernel(KernelWriter writer, const Fusion& fusion);
Kernel dense_kernel(KernelWriter writer, const Fusion& fusion);
Kernel across_channels_kernel(KernelWriter writer, const Fusion& fusion);
Kernel attention_kernel(KernelWriter writer, const Fusion& fusion);
Kernel output_kernel(KernelWriter writer, const Fusion& fusion);
Kernel recurrence_kernel(KernelWriter writer, const Fusion& fusion);
Kernel suppress_kernel(KernelWriter writer, const Fusion& fusion);
// Follows a fusion that classifies.
Kernel argmax_kernel(KernelWriter writer, const Fusion& fusion);

}  // namespace ocrc::compiler
