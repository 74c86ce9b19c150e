// All that one call in flight needs on the GPU. Its programs run one after another, so they share
// one arena, and one picture. Memory only grows: a batch that fits allocates and records nothing.
#pragma once

#include <cstdint>

#include "runtime/plan/convoy.h"

namespace ocrc::runtime {

// Geometric, so that rising sizes cost few allocations; modest, because GPU memory is scarce.
constexpr uint64_t grown(uint64_t size) { return size + size / 4; }

struct ContextOptions {
  uint32_t program_count = 0;  // in the plan: the limit of Program::id
  // Starting above the smallest inputs saves several rounds of growth.
  uint64_t least_arena_bytes = 0;
  uint64_t least_picture_bytes = 0;
  Convoy* convoy = nullptr;  // null to run alone
};

class Context {
 public:
  Status create(Device& device, const ContextOptions& options);
  Stream& stream() { return stream_; }

  // Where to write a picture port of `size` bytes, up to kMaxPictureBytes. The memory may be
  // uncached: never read it. It keeps its contents until the next call.
  Status write_picture(uint64_t size, uint8_t*& bytes);

  // How many cells a run could have without growing the arena.
  [[nodiscard]] uint32_t cells_that_fit(const Program& program) const;

  // A run is: prepare, fill the input ports, run, read the output ports.
  Status prepare(const Program& program, const Batch& batch);
  Ports& ports(const Program& program) { return slots_[program.id].ports; }
  Status run(const Program& program);

  // The commands of the program's last batch, recorded again if memory has moved since.
  Status recording(const Program& program, Recording*& recording);
  // Copies the first `size` bytes of a tensor in the arena to a new buffer that the host can read.
  Status read_arena(const Program& program, const fb::Binding& tensor, uint64_t size, Buffer& copy);

 private:
  struct Slot {
    Ports ports;
    Recording recording;
    bool recorded = false;
  };

  Status grow(const Program& program, uint32_t cells);
  Status reserve_arena(uint64_t size);
  void forget_recordings();
  Status publish_inputs(Ports& ports, VkCommandBuffer& prologue);

  ContextOptions options_;
  Stream stream_;
  VkCommandBuffer uploads_ = VK_NULL_HANDLE;
  Buffer arena_;
  UploadBuffer picture_;
  Array<Slot> slots_;  // by Program::id
};

}  // namespace ocrc::runtime
