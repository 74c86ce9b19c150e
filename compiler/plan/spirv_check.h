// SPIRV-Tools' validator, for kernels that are already in a plan.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace ocrc::compiler {

// Empty when the module is valid for Vulkan 1.x.
std::string spirv_fault(std::span<const uint32_t> module, uint32_t vulkan_minor);

std::string spirv_tools_version();

}  // namespace ocrc::compiler
