// The Vulkan calls that a behaviour can wrap. Each starts as the call of the layer below.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace ocrc::layer {

#define OCRC_INSTANCE_CALLS(X)                         \
  X(vkCreateDevice)                                    \
  X(vkDestroyInstance)                                 \
  X(vkEnumerateDeviceExtensionProperties)              \
  X(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR) \
  X(vkGetPhysicalDeviceFeatures2)                      \
  X(vkGetPhysicalDeviceMemoryProperties)               \
  X(vkGetPhysicalDeviceMemoryProperties2)              \
  X(vkGetPhysicalDeviceProperties)                     \
  X(vkGetPhysicalDeviceProperties2)

#define OCRC_DEVICE_CALLS(X)        \
  X(vkAllocateCommandBuffers)       \
  X(vkAllocateDescriptorSets)       \
  X(vkAllocateMemory)               \
  X(vkBeginCommandBuffer)           \
  X(vkBindBufferMemory)             \
  X(vkCmdCopyBuffer)                \
  X(vkCmdDispatch)                  \
  X(vkCmdDispatchBase)              \
  X(vkCmdDispatchIndirect)          \
  X(vkCreateBuffer)                 \
  X(vkCreateBufferView)             \
  X(vkCreateCommandPool)            \
  X(vkCreateComputePipelines)       \
  X(vkCreateDescriptorPool)         \
  X(vkCreateFence)                  \
  X(vkCreateQueryPool)              \
  X(vkCreateShaderModule)           \
  X(vkDestroyDevice)                \
  X(vkFlushMappedMemoryRanges)      \
  X(vkFreeMemory)                   \
  X(vkGetBufferMemoryRequirements)  \
  X(vkGetFenceStatus)               \
  X(vkInvalidateMappedMemoryRanges) \
  X(vkMapMemory)                    \
  X(vkQueueSubmit)                  \
  X(vkQueueWaitIdle)                \
  X(vkUpdateDescriptorSets)         \
  X(vkWaitForFences)

#define OCRC_DECLARE(name) std::function<std::remove_pointer_t<PFN_##name>> name;
struct InstanceCalls {
  OCRC_INSTANCE_CALLS(OCRC_DECLARE)
};
struct DeviceCalls {
  OCRC_DEVICE_CALLS(OCRC_DECLARE)
};
#undef OCRC_DECLARE

// From now on, call(arguments...) is wrapper(the former call, arguments...).
template <typename Result, typename... Arguments, typename Wrapper>
void wrap(std::function<Result(Arguments...)>& call, Wrapper wrapper) {
  if (!call) return;
  call = [next = std::move(call), wrapper](Arguments... arguments) -> Result {
    return wrapper(next, arguments...);
  };
}

// Passes what a query reports through `edit`, in both its Vulkan 1.0 form and its extensible one.
template <typename Plain, typename Extensible, typename Edit>
void edit_report(std::function<void(VkPhysicalDevice, Plain*)>& plain,
                 std::function<void(VkPhysicalDevice, Extensible*)>& extensible,
                 Plain Extensible::* member, Edit edit) {
  wrap(plain, [edit](const auto& next, VkPhysicalDevice device, Plain* report) {
    next(device, report);
    edit(*report);
  });
  wrap(extensible, [edit, member](const auto& next, VkPhysicalDevice device, Extensible* report) {
    next(device, report);
    edit(report->*member);
  });
}

template <typename Edit>
void edit_properties(InstanceCalls& calls, Edit edit) {
  edit_report(calls.vkGetPhysicalDeviceProperties, calls.vkGetPhysicalDeviceProperties2,
              &VkPhysicalDeviceProperties2::properties, edit);
}

// The driver gets rewrite(module), a vector of words, in place of each module.
template <typename Rewrite>
void rewrite_kernels(DeviceCalls& calls, Rewrite rewrite) {
  wrap(calls.vkCreateShaderModule, [rewrite](const auto& next, VkDevice device,
                                             const VkShaderModuleCreateInfo* info, auto... rest) {
    const auto spirv = rewrite(std::span(info->pCode, info->codeSize / sizeof(uint32_t)));
    VkShaderModuleCreateInfo changed = *info;
    changed.pCode = spirv.data();
    changed.codeSize = spirv.size() * sizeof(uint32_t);
    return next(device, &changed, rest...);
  });
}

// The struct of this type in a pNext chain, or null.
template <typename Struct>
Struct* find_in_chain(const void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

// Answers a call that is made once for the count and once for the items.
template <typename Item>
VkResult enumerate(const std::vector<Item>& all, uint32_t* count, Item* items) {
  const auto total = static_cast<uint32_t>(all.size());
  *count = items == nullptr ? total : std::min(*count, total);
  if (items != nullptr) std::copy_n(all.begin(), *count, items);
  return *count == total ? VK_SUCCESS : VK_INCOMPLETE;
}

}  // namespace ocrc::layer
