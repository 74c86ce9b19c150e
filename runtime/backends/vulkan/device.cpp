#include "runtime/backends/vulkan/device.h"

#include <algorithm>
#include <utility>

#include "runtime/base/stopwatch.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kDefaultTimeoutMs = 20000;
constexpr uint64_t kNanosecondsPerMs = 1000000;
constexpr uint64_t kSettleNs = 2000 * kNanosecondsPerMs;
// Sleeping adds about 30 us to a wait, which past this length no longer matters.
constexpr double kBriefSpinUs = 4000;

// The features and extensions of a VkDeviceCreateInfo.
class FeatureRequest {
 public:
  FeatureRequest(const PhysicalDevice& physical, const Features& features, VkDeviceCreateInfo& info)
      : vulkan_minor_(physical.info.vulkan_minor), info_(info) {
    info.ppEnabledExtensionNames = names_;
    if (features.float16 || features.matrix) {
      structs_.float16.shaderFloat16 = VK_TRUE;
      enable(structs_.float16, kFloat16Extension);
    }
    if (features.matrix) {
      structs_.matrix.cooperativeMatrix = VK_TRUE;
      enable(structs_.matrix, kMatrixExtension);
      structs_.memory_model.vulkanMemoryModel = VK_TRUE;
      // With the memory model on, even a plain atomic needs this.
      structs_.memory_model.vulkanMemoryModelDeviceScope =
          physical.memory_model_device_scope ? VK_TRUE : VK_FALSE;
      enable(structs_.memory_model, kMemoryModelExtension);
    }
    if (features.pinned_subgroups) {
      structs_.subgroup_size.subgroupSizeControl = VK_TRUE;
      structs_.subgroup_size.computeFullSubgroups = VK_TRUE;
      enable(structs_.subgroup_size, kSubgroupSizeExtension);
    }
    if (features.spirv_1_6) {  // which may state a workgroup's size by LocalSizeId
      structs_.maintenance4.maintenance4 = VK_TRUE;
      chain(info, structs_.maintenance4);
    }
    if (features.statistics) {
      structs_.statistics.pipelineExecutableInfo = VK_TRUE;
      enable(structs_.statistics, kStatisticsExtension);
    }
    if (physical.dispatches_from_base) enable(kDeviceGroupExtension);
    if (physical.portability_subset) enable(kPortabilitySubsetExtension);
  }

 private:
  void enable(const Extension& extension) {
    if (vulkan_minor_ < extension.core_minor) {
      names_[info_.enabledExtensionCount++] = extension.name;
    }
  }

  template <typename Struct>
  void enable(Struct& features, const Extension& extension) {
    chain(info_, features);
    enable(extension);
  }

  uint32_t vulkan_minor_;
  VkDeviceCreateInfo& info_;
  FeatureStructs structs_;
  const char* names_[7] = {};
};

}  // namespace

Device::~Device() {
  settle();
  if (remains_ != nullptr) {
    remains_->leave();
  } else if (abandoned_) {
    [[maybe_unused]] const Instance* still_in_use = instance_.release();
  } else if (handle_ != VK_NULL_HANDLE) {
    vk_.vkDestroyDevice(handle_, nullptr);
  }
}

Status Device::open(Instance::Reference instance, const PhysicalDevice& physical,
                    const Features& features, const DeviceOptions& options) {
  OCRC_TRY(Remains::clear_for(physical));
  instance_ = std::move(instance);
  physical_ = &physical;
  options_ = options;
  features_ = features;
  if (options.timeout_ms == 0 && physical.info.type != OCRC_DEVICE_SOFTWARE) {
    options_.timeout_ms = kDefaultTimeoutMs;
  }

  const float priority = 0.5F;
  auto queues = vulkan_struct<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queues.queueFamilyIndex = physical.queue_family;
  queues.queueCount = 1;
  queues.pQueuePriorities = &priority;
  auto info = vulkan_struct<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queues;
  const FeatureRequest request(physical, features, info);
  OCRC_TRY(instance_->create_device(physical, info, handle_, vk_));
  vk_.vkGetDeviceQueue(handle_, physical.queue_family, 0, &queue_);

  const ocrc_device_type type = physical.info.type;
  const bool step_by_step = has_flag(OCRC_FORCE_SPLITTING);
  pace_.start(type, step_by_step);
  // A card with matrix hardware is too fast to need it, and its pipelines stay as they were tuned.
  const bool is_fast = type == OCRC_DEVICE_DISCRETE && features.matrix;
  if (physical.dispatches_from_base && type != OCRC_DEVICE_SOFTWARE && !is_fast && !step_by_step) {
    dispatch_base_ =
        physical.info.vulkan_minor == 0 ? vk_.vkCmdDispatchBaseKHR : vk_.vkCmdDispatchBase;
  }
  return OCRC_OK;
}

VkResult Device::submit(Span<const VkCommandBuffer> commands, VkFence fence) const {
  auto info = vulkan_struct<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = static_cast<uint32_t>(commands.size());
  info.pCommandBuffers = commands.data();
  const std::lock_guard<std::mutex> lock(queue_mutex_);
  return vk_.vkQueueSubmit(queue_, 1, &info, fence);
}

VkResult Device::wait(VkFence fence) {
  const double timeout_us = options_.timeout_ms * 1000.0;
  const Stopwatch watch;
  const auto should_spin = [&] {
    if (options_.wait == OCRC_WAIT_SPIN) return timeout_us == 0 || watch.elapsed_us() < timeout_us;
    return options_.wait == OCRC_WAIT_AUTO && info().type == OCRC_DEVICE_DISCRETE &&
           waiters_ == 1 && watch.elapsed_us() < kBriefSpinUs;
  };
  ++waiters_;
  VkResult result = VK_NOT_READY;
  while (result == VK_NOT_READY && should_spin()) result = vk_.vkGetFenceStatus(handle_, fence);
  if (result == VK_NOT_READY) {
    const double left_ns = std::max(0.0, timeout_us - watch.elapsed_us()) * 1000;
    result = vk_.vkWaitForFences(handle_, 1, &fence, VK_TRUE,
                                 timeout_us == 0 ? UINT64_MAX : static_cast<uint64_t>(left_ns));
  }
  --waiters_;
  return result;
}

Status Device::execute(Span<const VkCommandBuffer> commands, VkFence fence, Errand* errand) {
  OCRC_TRY(alive());
  const VkResult submitted = submit(commands, fence);
  if (submitted == VK_ERROR_DEVICE_LOST) death_ = OCRC_DEVICE_LOST;
  OCRC_TRY(check(submitted, "submit work to the GPU"));

  if (errand != nullptr) errand->run();
  VkResult result = wait(fence);
  if (result == VK_SUCCESS) result = vk_.vkResetFences(handle_, 1, &fence);
  if (result == VK_SUCCESS) return OCRC_OK;
  // A lost device has stopped. After any other failure the work may be running still.
  if (result != VK_ERROR_DEVICE_LOST) {
    const std::lock_guard<std::mutex> lock(hang_mutex_);
    hung_ = true;
  }
  death_ = result == VK_TIMEOUT ? OCRC_TIMEOUT : OCRC_DEVICE_LOST;
  return alive();
}

Status Device::alive() const {
  const Status death = death_;
  if (death == OCRC_OK) return OCRC_OK;
  if (death == OCRC_TIMEOUT) {
    return fail(death,
                "%s did not finish within %u ms. Destroy this engine and make a new one, with a "
                "longer time-out if the GPU is only slow.",
                info().name, options_.timeout_ms);
  }
  return fail(death, "%s was reset or removed. Destroy this engine and make a new one.",
              info().name);
}

void Device::settle() const {
  if (!std::exchange(hung_, false) || abandoned_) return;
  abandoned_ = true;
  const auto info = vulkan_struct<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
  VkFence fence = VK_NULL_HANDLE;
  if (vk_.vkCreateFence(handle_, &info, nullptr, &fence) != VK_SUCCESS) return;
  const VkResult submitted = submit({}, fence);
  const VkResult result = submitted == VK_SUCCESS
                              ? vk_.vkWaitForFences(handle_, 1, &fence, VK_TRUE, kSettleNs)
                              : submitted;
  if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) {
    abandoned_ = false;
    vk_.vkDestroyFence(handle_, fence, nullptr);
  } else if (submitted == VK_SUCCESS) {
    remains_ = Remains::create(*instance_, *physical_, handle_, vk_, fence);
  }
}

void Device::destroy(DeviceObject object) const {
  std::unique_lock<std::mutex> lock(hang_mutex_);
  settle();
  if (remains_ != nullptr) remains_->add(object);
  if (abandoned_) return;
  lock.unlock();
  object.destructor(handle_, object.handle, nullptr);
}

void Device::count_allocation(uint64_t bytes) {
  const uint64_t now = bytes_ += bytes;
  uint64_t peak = peak_bytes_;
  while (peak < now && !peak_bytes_.compare_exchange_weak(peak, now)) {
  }
}

Status create_fence(const Device& device, Owned<VkFence>& fence) {
  return fence.create(device, device.vk().vkCreateFence, device.vk().vkDestroyFence,
                      vulkan_struct<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO),
                      "create a fence");
}

}  // namespace ocrc::runtime
