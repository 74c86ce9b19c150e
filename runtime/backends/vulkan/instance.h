// The Vulkan instance, and what each of its devices can do.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "runtime/backends/vulkan/vulkan.h"
#include "runtime/base/vector.h"

namespace ocrc::runtime {

struct PhysicalDevice {
  VkPhysicalDevice handle;
  ocrc_device_info info;
  VkPhysicalDeviceMemoryProperties memory;
  uint64_t most_allocation_bytes;
  uint32_t driver_version;
  uint8_t pipeline_cache_uuid[VK_UUID_SIZE];
  uint32_t queue_family;  // compute-only where there is one
  uint32_t timestamp_bits;
  float timestamp_period_ns;
  bool computes;  // or else it has no such family
  bool pins_subgroup_size;
  bool dispatches_from_base;
  bool yields_to_cpu;  // the CPU is known to do better
  bool memory_model_device_scope;
  bool portability_subset;
};

// volk keeps one set of these for the whole process; instances that coexist need one each.
#define OCRC_INSTANCE_FUNCTIONS(X)                     \
  X(vkCreateDevice)                                    \
  X(vkDestroyInstance)                                 \
  X(vkEnumerateDeviceExtensionProperties)              \
  X(vkEnumeratePhysicalDevices)                        \
  X(vkGetDeviceProcAddr)                               \
  X(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR) \
  X(vkGetPhysicalDeviceFeatures2)                      \
  X(vkGetPhysicalDeviceMemoryProperties)               \
  X(vkGetPhysicalDeviceProperties)                     \
  X(vkGetPhysicalDeviceProperties2)                    \
  X(vkGetPhysicalDeviceQueueFamilyProperties)

struct InstanceTable {
#define OCRC_DECLARE(name) PFN_##name name;
  OCRC_INSTANCE_FUNCTIONS(OCRC_DECLARE)
#undef OCRC_DECLARE
};

// Shared by a device list and the engines made from it.
class Instance {
 public:
  struct Release {
    void operator()(Instance* instance) const;
  };
  using Reference = std::unique_ptr<Instance, Release>;

  // Fails unless there is at least one device.
  static Status create(Reference& instance);
  Reference share();
  // A second object, from this thread's allocator, that takes over the VkInstance and so can
  // outlive this one. Not thread-safe.
  Status share_heir(Reference& heir);

  Instance() = default;
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  [[nodiscard]] Span<const PhysicalDevice> devices() const { return devices_.view(); }
  // Discrete first, then integrated; last those that yield to the CPU, software last of all.
  [[nodiscard]] const PhysicalDevice& best_device() const;
  Status create_device(const PhysicalDevice& physical, const VkDeviceCreateInfo& info,
                       VkDevice& device, VolkDeviceTable& table) const;

 private:
  Status start();
  Status list_devices();

  std::atomic<uint32_t> references_{1};
  VkInstance handle_ = VK_NULL_HANDLE;
  InstanceTable vk_{};
  uint32_t vulkan_minor_ = 0;
  Vector<PhysicalDevice> devices_;
  Reference heir_;
};

}  // namespace ocrc::runtime
