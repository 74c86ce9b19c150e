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

class VulkanContext final : public Context {
 public:
  Status create(VulkanShared& shared, const ContextOptions& options);

  void enter() override;
  void leave() override;
  [[nodiscard]] uint32_t submits() const override { return stream_.submits(); }
  // One core cannot fill the bus.
  [[nodiscard]] uint32_t most_threads() const override { return 6; }

  Status write_picture(uint64_t size, uint8_t*& bytes) override;
  [[nodiscard]] uint32_t cells_that_fit(const Program& program) const override;
  [[nodiscard]] uint32_t timely_cells(const Program& program) const override;
  Status prepare(const Program& program, const Batch& batch) override;
  VulkanPorts& ports(const Program& program) override { return slots_[program.id].ports; }
  Status run(const Program& program) override;
  Status time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) override;
  Status repeat_step(const Program& program, uint32_t step) override;
  Status read_arena(const Program& program, const fb::Binding& tensor, Span<uint8_t> copy) override;

  Stream& stream() { return stream_; }
  // The commands of the program's last batch, recorded again if memory has moved since.
  Status recording(const Program& program, Recording*& recording);

 private:
  struct Slot {
    VulkanPorts ports;
    Recording recording;
    bool recorded = false;
  };

  Status grow(const Program& program, uint32_t cells);
  Status reserve_arena(uint64_t size);
  void forget_recordings();
  Status publish_inputs(VulkanPorts& ports, VkCommandBuffer& prologue);

  [[nodiscard]] BoundMemory memory_of(const Program& program) const;

  VulkanShared* shared_ = nullptr;
  Convoy* convoy_ = nullptr;  // null to run alone
  ContextOptions options_;
  Stream stream_;
  VkCommandBuffer uploads_ = VK_NULL_HANDLE;
  Buffer arena_;
  UploadBuffer picture_;
  Array<Slot> slots_;  // by Program::id
};

}  // namespace ocrc::runtime
