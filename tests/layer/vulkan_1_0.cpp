// Reports Vulkan 1.0 with no device extension, or only some.
#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void report_vulkan_1_0(const std::string& extensions, InstanceCalls& calls) {
  edit_properties(calls, [](VkPhysicalDeviceProperties& properties) {
    properties.apiVersion = VK_API_VERSION_1_0;
  });
  std::vector<VkExtensionProperties> all;
  for (const std::string& name : split_at_commas(extensions)) {
    if (name != "1") name.copy(all.emplace_back().extensionName, VK_MAX_EXTENSION_NAME_SIZE - 1);
  }
  calls.vkEnumerateDeviceExtensionProperties = [all](VkPhysicalDevice, const char*, uint32_t* count,
                                                     VkExtensionProperties* items) {
    return enumerate(all, count, items);
  };
}

}  // namespace ocrc::layer
