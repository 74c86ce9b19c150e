// An open GPU: its functions, its queue, and whether it is still alive.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "runtime/backends/vulkan/features.h"
#include "runtime/backends/vulkan/pace.h"
#include "runtime/backends/vulkan/remains.h"
#include "runtime/base/errand.h"

namespace ocrc::runtime {

struct DeviceOptions {
  ocrc_wait_mode wait = OCRC_WAIT_AUTO;
  uint32_t timeout_ms = 0;  // 0: the default for this kind of device
  uint32_t flags = 0;
};

class Device {
 public:
  Device() = default;
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  Status open(Instance::Reference instance, const PhysicalDevice& physical,
              const Features& features, const DeviceOptions& options);

  [[nodiscard]] VkDevice handle() const { return handle_; }
  [[nodiscard]] const VolkDeviceTable& vk() const { return vk_; }
  [[nodiscard]] const PhysicalDevice& physical() const { return *physical_; }
  [[nodiscard]] const ocrc_device_info& info() const { return physical_->info; }
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] bool has_flag(uint32_t flag) const { return (options_.flags & flag) != 0; }
  Pace& pace() { return pace_; }
  [[nodiscard]] const Pace& pace() const { return pace_; }
  // Dispatches a part of a grid. Null where steps are not to be cut.
  [[nodiscard]] PFN_vkCmdDispatchBase dispatch_base() const { return dispatch_base_; }

  // Submits and waits. `fence` is the caller's, unsignalled.
  Status execute(Span<const VkCommandBuffer> commands, VkFence fence, Errand* errand);

  // Fails for good after a time-out or the loss of the device.
  [[nodiscard]] Status alive() const;
  // Work that timed out may still be running, and then nothing may be destroyed. The first object
  // gives it a last moment to finish. If it does not, all of them become the device's Remains.
  void destroy(DeviceObject object) const;

  void count_allocation(uint64_t bytes);
  void count_release(uint64_t bytes) { bytes_ -= bytes; }
  [[nodiscard]] uint64_t allocated_bytes() const { return bytes_; }
  [[nodiscard]] uint64_t peak_bytes() const { return peak_bytes_; }

 private:
  VkResult submit(Span<const VkCommandBuffer> commands, VkFence fence) const;
  VkResult wait(VkFence fence);
  // Needs hang_mutex_.
  void settle() const;

  Instance::Reference instance_;
  const PhysicalDevice* physical_ = nullptr;
  DeviceOptions options_;
  Features features_;
  VkDevice handle_ = VK_NULL_HANDLE;
  VolkDeviceTable vk_{};
  // Only one. With several in use at once, NVIDIA's 580 driver on an H200 hung the GPU or gave
  // wrong results, as a rule when a context ran for the first time.
  VkQueue queue_ = VK_NULL_HANDLE;
  mutable std::mutex queue_mutex_;
  std::atomic<uint32_t> waiters_{0};
  std::atomic<Status> death_{OCRC_OK};
  mutable std::mutex hang_mutex_;
  mutable bool hung_ = false;
  mutable bool abandoned_ = false;
  mutable Remains* remains_ = nullptr;  // of an abandoned device; without them it leaks
  Pace pace_;
  PFN_vkCmdDispatchBase dispatch_base_ = nullptr;
  std::atomic<uint64_t> bytes_{0};
  std::atomic<uint64_t> peak_bytes_{0};
};

// Owns one object of a device.
template <typename Handle>
class Owned {
 public:
  using Destructor = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  ~Owned() { reset(); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  template <typename Constructor, typename Info>
  Status create(const Device& device, Constructor constructor, Destructor destructor,
                const Info& info, const char* action) {
    reset();
    Handle made = VK_NULL_HANDLE;
    OCRC_TRY(check(constructor(device.handle(), &info, nullptr, &made), action));
    adopt(device, made, destructor);
    return OCRC_OK;
  }

  void adopt(const Device& device, Handle handle, Destructor destructor) {
    reset();
    device_ = &device;
    handle_ = handle;
    destructor_ = destructor;
  }

  void reset() {
    if (handle_ != VK_NULL_HANDLE) device_->destroy(DeviceObject::of(handle_, destructor_));
    handle_ = VK_NULL_HANDLE;
  }

  [[nodiscard]] Handle get() const { return handle_; }
  explicit operator bool() const { return handle_ != VK_NULL_HANDLE; }

 private:
  const Device* device_ = nullptr;
  Handle handle_ = VK_NULL_HANDLE;
  Destructor destructor_ = nullptr;
};

Status create_fence(const Device& device, Owned<VkFence>& fence);

}  // namespace ocrc::runtime
