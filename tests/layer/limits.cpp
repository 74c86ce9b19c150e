// Reports lower limits than lavapipe's.
#include "tests/layer/behaviours.h"

namespace ocrc::layer {

void report_storage_buffers(const std::string& count, InstanceCalls& calls) {
  edit_properties(calls, [most = std::stoul(count)](VkPhysicalDeviceProperties& properties) {
    properties.limits.maxPerStageDescriptorStorageBuffers = static_cast<uint32_t>(most);
  });
}

void report_allocation_limit(const std::string& bytes, InstanceCalls& calls) {
  wrap(calls.vkGetPhysicalDeviceProperties2,
       [most = std::stoull(bytes)](const auto& next, VkPhysicalDevice device,
                                   VkPhysicalDeviceProperties2* properties) {
         next(device, properties);
         if (auto* own = find_in_chain<VkPhysicalDeviceMaintenance3Properties>(
                 properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)) {
           own->maxMemoryAllocationSize = most;
         }
         if (auto* core = find_in_chain<VkPhysicalDeviceVulkan11Properties>(
                 properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)) {
           core->maxMemoryAllocationSize = most;
         }
       });
}

// Not as "out of memory", from which the runtime would recover unseen.
void enforce_allocation_limit(const std::string& bytes, DeviceCalls& calls) {
  wrap(calls.vkAllocateMemory,
       [most = std::stoull(bytes)](const auto& next, VkDevice device,
                                   const VkMemoryAllocateInfo* info, auto... rest) {
         return info->allocationSize > most ? VK_ERROR_UNKNOWN : next(device, info, rest...);
       });
}

}  // namespace ocrc::layer
