// Whether a device can run a variant, and what must be switched on for it.
#pragma once

#include "runtime/backends/vulkan/features.h"
#include "runtime/backends/vulkan/instance.h"
#include "runtime/plan/layout.h"

namespace ocrc::runtime {

// What the variant needs and the device lacks, as a list in words; empty when it fits.
Message unmet_needs(const fb::Variant& variant, const PhysicalDevice& device);

void add_features(const fb::Variant& variant, Features& features);

}  // namespace ocrc::runtime
