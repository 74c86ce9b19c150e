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
  VkDescriptorBufferInfo picture;
};

// Where a run's tensors lie.
struct ArenaPlace {
  VkBuffer buffer = VK_NULL_HANDLE;
  uint64_t generation = 0;  // of that buffer
  uint64_t offset = 0;
  uint32_t cells = 0;  // that there is room for
};

// Opens a run: the submit before it may still be using the arena.
void take_over_arena(const Stream& stream, VkCommandBuffer commands, VkBuffer arena);

// A place in a program: a turn, and how far along its step's grid it has been dispatched.
struct Cursor {
  uint32_t turn = 0;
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
  // Points it at all but the arena.
  Status bind(const Device& device, const Program& program, const BoundMemory& memory);
  // Points it at the arena, unless it is there already. All that runs or adds steps needs this.
  Status place(const Device& device, const ArenaPlace& place);
  [[nodiscard]] VkDescriptorBufferInfo arena_range(const fb::Binding& tensor) const;

  // Runs `prologue`, unless it is null, then the program on the batch in its ports, in one submit.
  Status execute(Stream& stream, VkCommandBuffer prologue);
  // Likewise for turns [first, end), `repeats` times over, in as many submits as the pace asks for.
  Status replay(Stream& stream, uint32_t first, uint32_t end, uint32_t repeats,
                VkCommandBuffer prologue = VK_NULL_HANDLE) const;
  // Of that batch.
  [[nodiscard]] double flops() const { return flops_per_cell_ * cells(); }
  [[nodiscard]] double work() const { return work_per_cell_ * cells(); }
  [[nodiscard]] uint32_t cells() const { return static_cast<uint32_t>(ports_->batch().cells()); }
  [[nodiscard]] uint64_t arena_bytes() const {
    return round_up(cells() * bytes_per_cell(), kBindingAlignment);
  }
  // Of any batch that fits the ports.
  [[nodiscard]] uint32_t capacity() const { return ports_->capacity(); }
  [[nodiscard]] uint64_t arena_bytes_alone() const { return capacity() * bytes_per_cell(); }
  [[nodiscard]] uint32_t turns() const { return turn_count(*program_->spec); }
  [[nodiscard]] uint32_t step_of(uint32_t turn) const {
    return step_of_turn(*program_->spec, turn);
  }

  // Adds a barrier and the turns from `next` up to `end`, as far as `load` has room, and moves
  // `next` past them. An empty load always gets something: a slice of a step, or else all of it.
  void fill(const Stream& stream, VkCommandBuffer commands, Cursor& next, uint32_t end,
            Load& load) const;
  // Adds the level that starts at turn `next`, if any, and moves past it. False after the last.
  // The commands serve this batch alone. `bound` is the pipeline that they last bound.
  bool add_level(const Stream& stream, VkCommandBuffer commands, uint32_t& next,
                 VkPipeline& bound) const;

 private:
  Status allocate_sets(const Device& device);
  // Writes the descriptors of the arena, or else all the others.
  Status write_sets(const Device& device, bool of_arena);
  [[nodiscard]] VkDescriptorBufferInfo range_of(const fb::Binding& binding) const;
  [[nodiscard]] uint64_t bytes_per_cell() const { return program_->spec->arena_bytes_per_cell(); }
  [[nodiscard]] const fb::Step& spec_of(uint32_t turn) const;
  [[nodiscard]] double work_of(uint32_t turn) const;
  void bind_step(const Stream& stream, VkCommandBuffer commands, uint32_t turn,
                 VkPipeline& bound) const;
  // With barriers between their levels.
  void add_steps(const Stream& stream, VkCommandBuffer commands, uint32_t first,
                 uint32_t end) const;
  void add_slice(const Stream& stream, VkCommandBuffer commands, Cursor& next, Load& load) const;

  const Program* program_ = nullptr;
  const VulkanVariant* variant_ = nullptr;
  const VulkanPorts* ports_ = nullptr;
  VkDescriptorBufferInfo picture_{};
  ArenaPlace place_;
  Array<Owned<VkBufferView>> views_;
  Owned<VkDescriptorPool> pool_;
  Vector<VkDescriptorSet> sets_;  // one for each step
  VkCommandBuffer whole_ = VK_NULL_HANDLE;
  bool whole_is_recorded_ = false;  // a write to its descriptors spoils it
  double flops_per_cell_ = 0;
  double work_per_cell_ = 0;
};

}  // namespace ocrc::runtime
