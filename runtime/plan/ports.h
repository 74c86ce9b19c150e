// The memory through which the host talks to one program in one context.
//
// Input:  geometry | indirect arguments | granule table | allowed classes | input ports
// Output: status word | output ports
#pragma once

#include <cstdint>

#include "runtime/gpu/buffer.h"
#include "runtime/plan/variant.h"

namespace ocrc::runtime {

class Ports {
 public:
  // Makes room for batches of up to `capacity` cells. After a failure the capacity is zero.
  Status create(Device& device, const Program& program, uint32_t capacity);
  [[nodiscard]] uint32_t capacity() const { return capacity_; }

  // Tells the kernels the batch's geometry, and sizes every dispatch for it.
  Status set_batch(const Batch& batch);
  [[nodiscard]] const BatchSize& batch() const { return batch_; }

  // For the host. The memory of an input may be uncached: write it in order, and never read it.
  uint8_t* input(uint32_t port);
  [[nodiscard]] const uint8_t* output(uint32_t port) const;
  template <typename T>
  [[nodiscard]] const T* output(const char* name) const {
    return reinterpret_cast<const T*>(output(find_port(*program_->spec, name, true)));
  }

  // Around a run. The second fails if a kernel reported that FP16 overflowed.
  Status clear_outputs(bool poison);
  Status fetch_outputs();

  // For the GPU. `binding` is in any space but the arena, the weights and the picture.
  [[nodiscard]] VkDescriptorBufferInfo range(const fb::Binding& binding) const;
  [[nodiscard]] static uint64_t arguments_offset(uint32_t step);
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

  const Program* program_ = nullptr;
  uint32_t capacity_ = 0;
  BatchSize batch_;
  Region granules_{};
  Region allowed_{};
  Vector<Region> ports_;
  UploadBuffer inputs_;
  Buffer outputs_;
};

}  // namespace ocrc::runtime
