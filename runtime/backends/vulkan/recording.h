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

// A place in a program: a step, and how far along its grid it has been dispatched.
struct Cursor {
  uint32_t step = 0;
  uint32_t workgroups = 0;
};

// What one submit has been given.
struct Load {
  static constexpr uint32_t kMostSteps = 32768;  // bounds a command buffer and a query pool

  double most_work;
  double work = 0;
  uint32_t steps = 0;
  bool full = false;
};

class Recording {
 public:
  Status record(Stream& stream, const Program& program, const BoundMemory& memory);

  // Runs `prologue`, unless it is null, then the program on the batch in its ports.
  Status execute(Stream& stream, VkCommandBuffer prologue) const;
  // Likewise for steps [first, end), `repeats` times over, in as many submits as the pace asks for.
  Status replay(Stream& stream, uint32_t first, uint32_t end, uint32_t repeats,
                VkCommandBuffer prologue = VK_NULL_HANDLE) const;
  // Of that batch.
  [[nodiscard]] double flops() const { return flops_per_cell_ * cells(); }
  [[nodiscard]] double work() const { return work_per_cell_ * cells(); }

  // Adds a barrier and the steps from `next` up to `end`, as far as `load` has room, and moves
  // `next` past them. An empty load always gets something: a slice of a step, or else all of it.
  void fill(const Stream& stream, VkCommandBuffer commands, Cursor& next, uint32_t end,
            Load& load) const;
  // Adds the level that starts at step `next`, if any, and moves past it. False after the last.
  bool add_level(const Stream& stream, VkCommandBuffer commands, uint32_t& next) const;

 private:
  Status allocate_sets(const Device& device);
  Status write_sets(const Device& device, const BoundMemory& memory);
  [[nodiscard]] double cells() const { return static_cast<double>(ports_->batch().cells()); }
  [[nodiscard]] double work_of(uint32_t step) const;
  void bind(const Stream& stream, VkCommandBuffer commands, uint32_t step,
            bool with_pipeline) const;
  // With barriers between their levels.
  void add_steps(const Stream& stream, VkCommandBuffer commands, uint32_t first,
                 uint32_t end) const;
  void add_slice(const Stream& stream, VkCommandBuffer commands, Cursor& next, Load& load) const;

  const Program* program_ = nullptr;
  const VulkanVariant* variant_ = nullptr;
  const VulkanPorts* ports_ = nullptr;
  Array<Owned<VkBufferView>> views_;
  Owned<VkDescriptorPool> pool_;
  Vector<VkDescriptorSet> sets_;  // one for each step
  VkCommandBuffer whole_ = VK_NULL_HANDLE;
  double flops_per_cell_ = 0;
  double work_per_cell_ = 0;
};

}  // namespace ocrc::runtime
