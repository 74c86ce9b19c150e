// Reports other memory types, and enforces those that are not coherent: the host maps a copy, and
// bytes cross over only in the ranges that it flushes or invalidates.
//
// Every type is really the driver's first, which on lavapipe is coherent.
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags kCoherent = kVisible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags kCached = kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr VkDeviceSize kHeapBytes = VkDeviceSize{2} << 30;
// Unlike fresh pages, so that zeros too must be flushed.
constexpr uint8_t kStaleByte = 0xCD;

struct Profile {
  VkPhysicalDeviceType device_type;
  std::vector<VkMemoryPropertyFlags> types;
};

const Profile& profile_named(const std::string& name) {
  constexpr auto kIntegrated = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  constexpr auto kDiscrete = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  static const std::map<std::string, Profile> profiles = {
      {"mali", {kIntegrated, {kLocal | kCoherent, kLocal | kCached}}},
      {"non-coherent", {kIntegrated, {kLocal | kCached}}},
      {"carve-out", {kIntegrated, {kLocal, kCoherent, kCoherent | kCached}}},
      {"discrete", {kDiscrete, {kLocal, kCoherent, kCoherent | kCached}}},
      {"discrete-non-coherent", {kDiscrete, {kLocal, kCached}}}};
  return profiles.at(name);
}

// The two sides of a non-coherent allocation.
struct Shadow {
  VkDeviceSize size = 0;
  uint8_t* device = nullptr;
  std::vector<uint8_t> host;
};

class Shadows {
 public:
  void add(VkDeviceMemory memory, VkDeviceSize size) {
    const std::lock_guard lock(mutex_);
    all_[memory] = {size};
  }
  void remove(VkDeviceMemory memory) {
    const std::lock_guard lock(mutex_);
    all_.erase(memory);
  }
  // Null for coherent memory.
  Shadow* find(VkDeviceMemory memory) {
    const std::lock_guard lock(mutex_);
    const auto found = all_.find(memory);
    return found != all_.end() ? &found->second : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<VkDeviceMemory, Shadow> all_;
};

auto copy_ranges(const std::shared_ptr<Shadows>& shadows, bool to_device) {
  return [=](VkDevice, uint32_t count, const VkMappedMemoryRange* ranges) {
    for (const VkMappedMemoryRange* range = ranges; range != ranges + count; ++range) {
      Shadow* shadow = shadows->find(range->memory);
      if (shadow == nullptr) continue;
      uint8_t* host = shadow->host.data() + range->offset;
      uint8_t* device = shadow->device + range->offset;
      std::memcpy(to_device ? device : host, to_device ? host : device,
                  std::min(range->size, shadow->size - range->offset));
    }
    return VK_SUCCESS;
  };
}

}  // namespace

void report_memory(const std::string& name, InstanceCalls& calls) {
  const Profile& profile = profile_named(name);
  VkPhysicalDeviceMemoryProperties memory = {
      .memoryHeapCount = 1,
      .memoryHeaps = {{kHeapBytes, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {kHeapBytes, 0}}};
  for (const VkMemoryPropertyFlags flags : profile.types) {
    const uint32_t heap = (flags & kLocal) != 0 ? 0 : 1;
    memory.memoryTypes[memory.memoryTypeCount++] = {flags, heap};
    memory.memoryHeapCount = std::max(memory.memoryHeapCount, heap + 1);
  }
  edit_report(calls.vkGetPhysicalDeviceMemoryProperties, calls.vkGetPhysicalDeviceMemoryProperties2,
              &VkPhysicalDeviceMemoryProperties2::memoryProperties,
              [memory](VkPhysicalDeviceMemoryProperties& report) { report = memory; });
  edit_properties(calls, [&profile](VkPhysicalDeviceProperties& properties) {
    properties.deviceType = profile.device_type;
    properties.limits.nonCoherentAtomSize = 256;  // the most that Vulkan allows
  });
}

void enforce_memory(const std::string& name, DeviceCalls& calls) {
  const Profile& profile = profile_named(name);
  const auto shadows = std::make_shared<Shadows>();
  wrap(calls.vkGetBufferMemoryRequirements,
       [&profile](const auto& next, VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
         next(device, buffer, needs);
         needs->memoryTypeBits = (1U << profile.types.size()) - 1;
       });
  wrap(calls.vkAllocateMemory,
       [&profile, shadows](const auto& next, VkDevice device, const VkMemoryAllocateInfo* info,
                           auto callbacks, VkDeviceMemory* memory) {
         VkMemoryAllocateInfo real = *info;
         real.memoryTypeIndex = 0;
         const VkResult result = next(device, &real, callbacks, memory);
         const bool shadowed = (profile.types.at(info->memoryTypeIndex) & kCoherent) == kVisible;
         if (result == VK_SUCCESS && shadowed) shadows->add(*memory, info->allocationSize);
         return result;
       });
  wrap(calls.vkFreeMemory,
       [shadows](const auto& next, VkDevice device, VkDeviceMemory memory, auto callbacks) {
         shadows->remove(memory);
         next(device, memory, callbacks);
       });
  wrap(calls.vkMapMemory, [shadows](const auto& next, VkDevice device, VkDeviceMemory memory,
                                    VkDeviceSize offset, VkDeviceSize size, auto flags, void** at) {
    const VkResult result = next(device, memory, offset, size, flags, at);
    Shadow* shadow = shadows->find(memory);
    if (result != VK_SUCCESS || shadow == nullptr) return result;
    shadow->device = static_cast<uint8_t*>(*at) - offset;
    if (shadow->host.empty()) {
      shadow->host.assign(shadow->size, kStaleByte);
      std::memset(shadow->device, kStaleByte, shadow->size);
    }
    *at = shadow->host.data() + offset;
    return result;
  });
  calls.vkFlushMappedMemoryRanges = copy_ranges(shadows, true);
  calls.vkInvalidateMappedMemoryRanges = copy_ranges(shadows, false);
}

}  // namespace ocrc::layer
