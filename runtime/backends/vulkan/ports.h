// The memory through which the host talks to one program in one context.
//
// Input:  geometry | indirect arguments | granule table | allowed classes | input ports
// Output: status word | output ports
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/buffer.h"
#include "runtime/plan/context.h"

namespace ocrc::runtime {

class VulkanPorts final : public Ports {
 public:
  // Makes room for batches of up to `capacity` cells. After a failure the capacity is zero.
  Status create(Device& device, const Program& program, uint32_t capacity);
  [[nodiscard]] uint32_t capacity() const { return capacity_; }

  // Tells the kernels the batch's geometry, and sizes every dispatch for it.
  Status set_batch(const Batch& batch);

  uint8_t* input(uint32_t port) override;
  [[nodiscard]] const uint8_t* output(uint32_t port) const override;

  // Around a run. The second fails if a kernel reported that FP16 overflowed.
  Status clear_outputs(bool poison);
  Status fetch_outputs();

  // For the GPU. `binding` is in any space but the arena, the weights and the picture.
  [[nodiscard]] VkDescriptorBufferInfo range(const fb::Binding& binding) const;
  [[nodiscard]] static uint64_t arguments_offset(uint32_t step);
  [[nodiscard]] VkDispatchIndirectCommand grid(uint32_t step) const;
  UploadBuffer& inputs() { return inputs_; }
  [[nodiscard]] const UploadBuffer& inputs() const { return inputs_; }

 private:
  struct Region {
    uint64_t offset;
    uint64_t size;
  };

  void write_granule_table(const Batch& batch);
  void write_allowed(Span<const uint32_t> allowed);
  Status write_arguments();
  // Where this batch's outputs end.
  [[nodiscard]] uint64_t used_output_bytes() const;

  uint32_t capacity_ = 0;
  Region granules_{};
  Region allowed_{};
  Vector<Region> ports_;
  UploadBuffer inputs_;
  Buffer outputs_;
};

}  // namespace ocrc::runtime
