// A call's ports and arena on the CPU, and how its work is shared among threads. With many items,
// a thread takes one through every step, in an arena of its own that stays in its cache. With few,
// the threads share the rows of each step in turn.
#pragma once

#include "runtime/backends/cpu/bands.h"
#include "runtime/plan/context.h"

namespace ocrc::runtime::cpu {

// What all of an engine's contexts share.
struct CpuShared {
  const Kernels* kernels = nullptr;
  bool poisons = false;
  Tally tally;
  Array<CpuProgram> programs;  // by Program::id
  Pool pool;
};

class CpuPorts final : public Ports {
 public:
  Status prepare(const Program& program, const Batch& batch, Tally& tally);

  uint8_t* input(uint32_t port) override { return ports_[port]; }
  [[nodiscard]] const uint8_t* output(uint32_t port) const override { return ports_[port]; }

  PortMemory memory(uint8_t* picture, bool poisons);
  // The longest first.
  [[nodiscard]] Span<const Item> items() const { return items_.view(); }

 private:
  Block memory_;
  Vector<uint8_t*> ports_;
  Vector<uint32_t> allowed_;
  Vector<Item> items_;
};

class CpuContext final : public Context {
 public:
  Status create(CpuShared& shared, const ContextOptions& options);

  [[nodiscard]] uint32_t submits() const override { return runs_; }
  [[nodiscard]] uint32_t most_threads() const override { return 1; }

  Status write_picture(uint64_t size, uint8_t*& bytes) override;
  Status use_frame(const FrameMemory& frame, uint64_t offset, uint64_t size) override;
  [[nodiscard]] uint32_t cells_that_fit(const Program& program) const override;
  Status prepare(const Program& program, const Batch& batch) override;
  CpuPorts& ports(const Program& program) override { return ports_[program.id]; }
  Status run(const Program& program) override;
  Status time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) override;
  Status repeat_step(const Program& program, uint32_t turn) override;
  Status read_arena(const Program& program, const fb::Binding& tensor, Span<uint8_t> copy) override;

 private:
  class Run;

  CpuShared* shared_ = nullptr;
  ContextOptions options_;
  uint32_t runs_ = 0;
  Block picture_;
  uint8_t* picture_port_ = nullptr;  // in that, or in a frame
  Block arena_;
  Array<CpuPorts> ports_;  // by Program::id
  Vector<StepLayout> layouts_;
  Vector<int> capacities_;
};

}  // namespace ocrc::runtime::cpu
