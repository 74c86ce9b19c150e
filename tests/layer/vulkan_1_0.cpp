// Reports Vulkan 1.0 with no device extension.
#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void report_vulkan_1_0(const std::string& /*value*/, InstanceCalls& calls) {
  edit_properties(calls, [](VkPhysicalDeviceProperties& properties) {
    properties.apiVersion = VK_API_VERSION_1_0;
  });
  calls.vkEnumerateDeviceExtensionProperties = [](VkPhysicalDevice, const char*, uint32_t* count,
                                                  VkExtensionProperties* items) {
    return enumerate({}, count, items);
  };
}

}  // namespace ocrc::layer
