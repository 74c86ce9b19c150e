// The Vulkan objects of an engine that was destroyed while its GPU was still working. They wait
// here, and are freed when a later engine finds that the work has ended.
#pragma once

#include <cstdint>
#include <cstring>

#include "runtime/backends/vulkan/instance.h"

namespace ocrc::runtime {

// Any object of a device. The handles of all kinds are passed alike.
struct DeviceObject {
  using Destructor = void(VKAPI_PTR*)(VkDevice, uint64_t, const VkAllocationCallbacks*);

  template <typename Handle, typename Function>
  static DeviceObject of(Handle handle, Function function) {
    static_assert(sizeof(handle) == sizeof(uint64_t));
    DeviceObject object{reinterpret_cast<Destructor>(reinterpret_cast<void (*)()>(function)), 0};
    std::memcpy(&object.handle, static_cast<const void*>(&handle), sizeof(uint64_t));
    return object;
  }

  Destructor destructor;
  uint64_t handle;
};

// Its memory comes from malloc, since an engine's allocator may end with the engine.
class Remains {
 public:
  // `last` is signalled when the device's work has ended. Null if memory has run out.
  static Remains* create(Instance& instance, const PhysicalDevice& physical, VkDevice device,
                         const VolkDeviceTable& vk, VkFence last);
  void add(DeviceObject object);
  // After the last object. From then on, any thread may free them.
  void leave();

  // Frees all whose work has ended. Fails if this GPU still has too many.
  static Status clear_for(const PhysicalDevice& physical);

 private:
  Instance::Reference instance_;
  uint32_t index_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkFence last_ = VK_NULL_HANDLE;
  PFN_vkGetFenceStatus status_of_ = nullptr;
  PFN_vkDestroyDevice destroy_device_ = nullptr;
  Vector<DeviceObject> objects_;
  Remains* next_ = nullptr;
};

}  // namespace ocrc::runtime
