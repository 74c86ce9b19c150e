#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/instance.h"

namespace ocrc::runtime {

// Fills in a zeroed `device` from its handle. No version above 1.`instance_minor` is reported.
Status query_device(const InstanceTable& vk, uint32_t instance_minor, PhysicalDevice& device);

}  // namespace ocrc::runtime
