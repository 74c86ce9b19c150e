#include "runtime/backends/vulkan/stream.h"

#include "runtime/base/stopwatch.h"

namespace ocrc::runtime {
namespace {

struct Scope {
  VkPipelineStageFlags stages;
  VkAccessFlags access;
};

constexpr Scope kKernelWrites = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT};
constexpr Scope kCopyWrites = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Scope kKernelTensors = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                  VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
constexpr Scope kKernelInputs = {
    kKernelTensors.stages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
    kKernelTensors.access | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
constexpr Scope kCopies = {kCopyWrites.stages, kCopyWrites.access | VK_ACCESS_TRANSFER_READ_BIT};
constexpr Scope kHostReads = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

// In the order of Barrier.
constexpr Scope kBarrierScopes[][2] = {{kKernelWrites, kKernelTensors},
                                       {kKernelWrites, kHostReads},
                                       {kKernelWrites, kCopies},
                                       {kCopyWrites, kKernelInputs},
                                       {kCopyWrites, kHostReads}};

}  // namespace

Status Stream::create(Device& device) {
  device_ = &device;
  const VolkDeviceTable& vk = device.vk();
  auto info = vulkan_struct<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  info.queueFamilyIndex = device.physical().queue_family;
  OCRC_TRY(pool_.create(device, vk.vkCreateCommandPool, vk.vkDestroyCommandPool, info,
                        "create a command pool"));
  OCRC_TRY(create_fence(device, fence_));
  return allocate(scratch_);
}

Status Stream::allocate(VkCommandBuffer& commands) {
  auto info =
      vulkan_struct<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = pool_.get();
  info.commandBufferCount = 1;
  return check(device_->vk().vkAllocateCommandBuffers(device_->handle(), &info, &commands),
               "allocate a command buffer");
}

Status Stream::begin(VkCommandBuffer commands) const {
  const VolkDeviceTable& vk = device_->vk();
  // Beginning alone resets only a finished recording; a failure may have left one open.
  OCRC_TRY(check(vk.vkResetCommandBuffer(commands, 0), "record commands"));
  const auto info =
      vulkan_struct<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  return check(vk.vkBeginCommandBuffer(commands, &info), "record commands");
}

void Stream::barrier(VkCommandBuffer commands, Barrier kind) const {
  const auto& [before, after] = kBarrierScopes[static_cast<size_t>(kind)];
  auto memory = vulkan_struct<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  memory.srcAccessMask = before.access;
  memory.dstAccessMask = after.access;
  device_->vk().vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &memory, 0,
                                     nullptr, 0, nullptr);
}

Status Stream::end(VkCommandBuffer commands) const {
  return check(device_->vk().vkEndCommandBuffer(commands), "record commands");
}

Status Stream::execute(Span<const VkCommandBuffer> commands, double work) {
  ++submits_;
  const Stopwatch watch;
  OCRC_TRY(device_->execute(commands, fence_.get(), errand));
  const double us = watch.elapsed_us();
  waited_us_ += us;
  device_->pace().measure(work, us);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
