#include "runtime/backends/vulkan/buffer.h"

#include <algorithm>

#include "runtime/base/numbers.h"

namespace ocrc::runtime {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags kCoherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr uint32_t kNoType = UINT32_MAX;
// The largest nonCoherentAtomSize that Vulkan allows.
constexpr uint64_t kAtomBytes = 256;

// The window into a discrete GPU may be only 256 MiB, shared with the driver and other programs.
constexpr uint64_t kMappedShareOfHeap = 8;

struct MemoryWish {
  VkMemoryPropertyFlags required;
  VkMemoryPropertyFlags preferred;
};

MemoryWish wish_for(Memory kind) {
  switch (kind) {
    case Memory::kDevice:
      return {0, kLocal};
    case Memory::kDeviceMapped:
      return {kLocal | kVisible, kCoherent};
    case Memory::kStaging:
      return {kVisible, kCoherent};
    default:
      return {kVisible, kCached};
  }
}

// Vulkan lists plainer and faster types first, so the first match is the best.
uint32_t choose_type(const VkPhysicalDeviceMemoryProperties& memory,
                     const VkMemoryRequirements& needs, Memory kind) {
  const MemoryWish wish = wish_for(kind);
  for (const VkMemoryPropertyFlags flags : {wish.required | wish.preferred, wish.required}) {
    for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      const VkMemoryType& type = memory.memoryTypes[i];
      const uint64_t room = memory.memoryHeaps[type.heapIndex].size /
                            (kind == Memory::kDeviceMapped ? kMappedShareOfHeap : 1);
      const bool allowed = ((needs.memoryTypeBits >> i) & 1U) != 0;
      if (allowed && (type.propertyFlags & flags) == flags && needs.size <= room) return i;
    }
  }
  return kNoType;
}

}  // namespace

Status Buffer::create(Device& device, uint64_t size, Memory kind) {
  reset();
  device_ = &device;
  const Status status = allocate_and_bind(size, kind);
  if (status != OCRC_OK) reset();
  return status;
}

Status Buffer::allocate_and_bind(uint64_t size, Memory kind) {
  constexpr const char* kAction = "allocate a buffer";
  if (size > device_->physical().most_allocation_bytes)
    return check(VK_ERROR_OUT_OF_DEVICE_MEMORY, kAction);
  const VolkDeviceTable& vk = device_->vk();
  auto info = vulkan_struct<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  OCRC_TRY(buffer_.create(*device_, vk.vkCreateBuffer, vk.vkDestroyBuffer, info, kAction));

  VkMemoryRequirements needs{};
  vk.vkGetBufferMemoryRequirements(device_->handle(), buffer_.get(), &needs);
  const VkPhysicalDeviceMemoryProperties& memory = device_->physical().memory;
  auto allocation = vulkan_struct<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  allocation.allocationSize = needs.size;
  allocation.memoryTypeIndex = choose_type(memory, needs, kind);
  if (allocation.memoryTypeIndex == kNoType) return check(VK_ERROR_OUT_OF_DEVICE_MEMORY, kAction);
  OCRC_TRY(memory_.create(*device_, vk.vkAllocateMemory, vk.vkFreeMemory, allocation, kAction));
  allocated_ = needs.size;
  device_->count_allocation(allocated_);
  OCRC_TRY(
      check(vk.vkBindBufferMemory(device_->handle(), buffer_.get(), memory_.get(), 0), kAction));
  size_ = size;
  if (kind == Memory::kDevice) return OCRC_OK;

  coherent_ = (memory.memoryTypes[allocation.memoryTypeIndex].propertyFlags & kCoherent) != 0;
  void* address = nullptr;
  OCRC_TRY(check(vk.vkMapMemory(device_->handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &address),
                 "map a buffer"));
  mapped_ = static_cast<uint8_t*>(address);
  return OCRC_OK;
}

void Buffer::reset() {
  buffer_.reset();
  memory_.reset();
  if (allocated_ != 0) device_->count_release(allocated_);
  size_ = 0;
  allocated_ = 0;
  mapped_ = nullptr;
  coherent_ = true;
}

Status Buffer::flush(uint64_t bytes) const {
  return synchronise(device_->vk().vkFlushMappedMemoryRanges, bytes);
}

Status Buffer::invalidate(uint64_t bytes) const {
  return synchronise(device_->vk().vkInvalidateMappedMemoryRanges, bytes);
}

Status Buffer::synchronise(PFN_vkFlushMappedMemoryRanges function, uint64_t bytes) const {
  if (coherent_) return OCRC_OK;
  auto range = vulkan_struct<VkMappedMemoryRange>(VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE);
  range.memory = memory_.get();
  range.size = std::min(round_up(bytes, kAtomBytes), allocated_);
  return check(function(device_->handle(), 1, &range), "synchronise mapped memory");
}

Status UploadBuffer::create(Device& device, uint64_t size) {
  reset();
  if (!device.has_flag(OCRC_FORCE_STAGING)) {
    if (target_.create(device, size, Memory::kDeviceMapped) == OCRC_OK) return OCRC_OK;
    // An integrated GPU reads the host's memory as it does its own, which may be a small carve-out.
    const bool shared = device.info().type == OCRC_DEVICE_INTEGRATED;
    if (shared) return target_.create(device, size, Memory::kStaging);
  }
  OCRC_TRY(staging_.create(device, size, Memory::kStaging));
  return target_.create(device, size, Memory::kDevice);
}

void UploadBuffer::reset() {
  target_.reset();
  staging_.reset();
  written_ = 0;
}

uint8_t* UploadBuffer::write(uint64_t offset, uint64_t size) {
  written_ = std::max(written_, offset + size);
  return host_side().mapped() + offset;
}

Status UploadBuffer::publish(const Device& device, VkCommandBuffer commands) {
  if (written_ == 0) return OCRC_OK;
  OCRC_TRY(host_side().flush(written_));
  if (needs_copy()) {
    const VkBufferCopy region = {0, 0, written_};
    device.vk().vkCmdCopyBuffer(commands, staging_.handle(), target_.handle(), 1, &region);
  }
  written_ = 0;
  return OCRC_OK;
}

}  // namespace ocrc::runtime
