// A call's buffers and commands on the GPU. A batch that fits records nothing.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/convoy.h"

namespace ocrc::runtime {

// What all of a device's contexts share.
struct VulkanShared {
  Device device;
  Array<VulkanVariant> variants;  // for each of the plan's
  uint32_t program_count = 0;
  Convoy convoy;
};

struct VulkanFrame final : FrameMemory {
  Buffer buffer;
};

class VulkanContext final : public Context {
 public:
  Status create(VulkanShared& shared, const ContextOptions& options);

  void enter() override { convoy_->enter(); }
  void leave() override { convoy_->leave(); }
  [[nodiscard]] uint32_t submits() const override { return stream_.submits(); }
  [[nodiscard]] uint32_t most_threads() const override;

  Status write_picture(uint64_t size, uint8_t*& bytes) override;
  Status use_frame(const FrameMemory& frame, uint64_t offset, uint64_t size) override;
  [[nodiscard]] uint32_t cells_that_fit(const Program& program) const override;
  [[nodiscard]] uint32_t timely_cells(const Program& program) const override;
  Status prepare(const Program& program, const Batch& batch) override;
  VulkanPorts& ports(const Program& program) override { return slots_[program.id].ports; }
  Status run(const Program& program) override;
  Status time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) override;
  Status repeat_step(const Program& program, uint32_t turn) override;
  Status read_arena(const Program& program, const fb::Binding& tensor, Span<uint8_t> copy) override;

  Stream& stream() { return stream_; }
  // Gives `work`, which returns a status, the recording of the program's last batch. No other call
  // runs meanwhile.
  template <typename Work>
  Status with_recording(const Program& program, Work work) {
    Recording& recording = slots_[program.id].recording;
    OCRC_TRY(bind(program));
    return convoy_->alone(stream_.device(), recording, [&] { return work(recording); });
  }

 private:
  struct Slot {
    VulkanPorts ports;
    Recording recording;
    bool bound = false;  // the recording points at these ports, and at the picture
  };

  // Bytes of a frame; of none, if the number is zero.
  struct FramePart {
    uint64_t number = 0;
    VkDescriptorBufferInfo range{};
  };

  Status reserve_picture(uint64_t size);
  void bind_frame(const FramePart& part);
  Status grow(const Program& program, uint32_t cells);
  Status reserve_arena(uint64_t size);
  Status bind(const Program& program);
  Status publish_inputs(VulkanPorts& ports, VkCommandBuffer& prologue);

  VulkanShared* shared_ = nullptr;
  Convoy own_convoy_;  // for running alone
  Convoy* convoy_ = &own_convoy_;
  ContextOptions options_;
  Stream stream_;
  VkCommandBuffer uploads_ = VK_NULL_HANDLE;
  uint64_t arena_bytes_ = 0;  // that it has reserved with its convoy
  UploadBuffer picture_;
  FramePart bound_frame_;   // which kernels read in place of that
  FramePart copied_frame_;  // which the next run first copies there
  Array<Slot> slots_;       // by Program::id
};

}  // namespace ocrc::runtime
