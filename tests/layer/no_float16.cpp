// Hides shaderFloat16, and refuses a device that asks for it.
#include "tests/layer/behaviours.h"

namespace ocrc::layer {
namespace {

// Either of two structs may name the feature.
std::vector<VkBool32*> float16_flags(const void* chain) {
  std::vector<VkBool32*> flags;
  if (auto* own = find_in_chain<VkPhysicalDeviceShaderFloat16Int8Features>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES)) {
    flags.push_back(&own->shaderFloat16);
  }
  if (auto* core = find_in_chain<VkPhysicalDeviceVulkan12Features>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) {
    flags.push_back(&core->shaderFloat16);
  }
  return flags;
}

}  // namespace

void hide_float16(const std::string& /*value*/, InstanceCalls& calls) {
  wrap(calls.vkGetPhysicalDeviceFeatures2,
       [](const auto& next, VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
         next(device, features);
         for (VkBool32* flag : float16_flags(features)) *flag = VK_FALSE;
       });
  wrap(calls.vkCreateDevice,
       [](const auto& next, VkPhysicalDevice device, const VkDeviceCreateInfo* info, auto... rest) {
         for (const VkBool32* flag : float16_flags(info)) {
           if (*flag != VK_FALSE) return VK_ERROR_FEATURE_NOT_PRESENT;
         }
         return next(device, info, rest...);
       });
}

}  // namespace ocrc::layer
