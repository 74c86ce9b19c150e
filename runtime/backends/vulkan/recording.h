// One program's descriptors and commands in one context. They are written once for a capacity;
// dispatches are indirect, so they serve every batch that fits.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/ports.h"
#include "runtime/backends/vulkan/variant.h"

namespace ocrc::runtime {

// What a recording points at.
struct BoundMemory {
  const VulkanVariant& variant;
  const VulkanPorts& ports;
  const Buffer& arena;
  const UploadBuffer& picture;
};

VkDescriptorBufferInfo arena_range(const fb::Binding& binding, const BoundMemory& memory);

// Whether work must go in short submits, to stay under a driver's watchdog.
bool splits_submits(const Device& device);

class Recording {
 public:
  Status record(Stream& stream, const Program& program, const BoundMemory& memory);

  // Runs `prologue`, unless it is null, then the program on the batch in its ports.
  Status execute(Stream& stream, VkCommandBuffer prologue);
  // Of that batch.
  [[nodiscard]] double flops() const;

  // Adds steps [first, end) to `commands`, with barriers between their levels.
  void add_steps(const Stream& stream, VkCommandBuffer commands, uint32_t first,
                 uint32_t end) const;
  // Adds the level that starts at step `next`, if any, and moves past it. False after the last.
  bool add_level(const Stream& stream, VkCommandBuffer commands, uint32_t& next) const;

 private:
  // The steps in one command buffer. A submit takes as many segments as its batch allows.
  struct Segment {
    VkCommandBuffer commands;
    double flops_per_cell;
  };

  Status allocate_sets(const Device& device);
  Status write_sets(const Device& device, const BoundMemory& memory);
  Status record_segments(Stream& stream, uint32_t capacity);

  const Program* program_ = nullptr;
  const VulkanVariant* variant_ = nullptr;
  const VulkanPorts* ports_ = nullptr;
  Array<Owned<VkBufferView>> views_;
  Owned<VkDescriptorPool> pool_;
  Vector<VkDescriptorSet> sets_;  // one for each step
  Vector<Segment> segments_;      // kept for reuse beyond segment_count_
  size_t segment_count_ = 0;
  Vector<VkCommandBuffer> submit_;
};

}  // namespace ocrc::runtime
