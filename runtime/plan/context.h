// What OCR and plain networks ask of a back end: all that one call in flight needs. Its programs
// run one after another, so they share one arena and one picture. Memory only grows: a batch that
// fits allocates nothing.
#pragma once

#include <cstdint>

#include "runtime/base/errand.h"
#include "runtime/plan/frame_memory.h"
#include "runtime/plan/variant.h"

namespace ocrc::runtime {

// Geometric, so that rising sizes cost few allocations; modest, because device memory is scarce.
constexpr uint64_t grown(uint64_t size) { return size + size / 4; }

struct ContextOptions {
  // Starting above the smallest inputs saves several rounds of growth.
  uint64_t least_arena_bytes = 0;
  uint64_t least_picture_bytes = 0;
  bool for_tests = false;  // it runs alone, and leaves the whole batch's tensors in its arena
};

// The memory through which the host talks to one program in one context.
class Ports {
 public:
  [[nodiscard]] const BatchSize& batch() const { return batch_; }

  // The memory of an input may be uncached: write it in order, and never read it.
  virtual uint8_t* input(uint32_t port) = 0;
  [[nodiscard]] virtual const uint8_t* output(uint32_t port) const = 0;
  template <typename T>
  [[nodiscard]] const T* named_output(const char* name) const {
    return reinterpret_cast<const T*>(output(find_port(*program_->spec, name, true)));
  }

 protected:
  ~Ports() = default;

  const Program* program_ = nullptr;
  BatchSize batch_;
};

class Context {
 public:
  virtual ~Context() = default;

  // Around each call.
  virtual void enter() {}
  virtual void leave() {}
  // How often it has run a program, or a part of one.
  [[nodiscard]] virtual uint32_t submits() const = 0;
  // That may work on a large picture, just now.
  [[nodiscard]] virtual uint32_t most_threads() const = 0;

  // Where to write a picture port of `size` bytes, up to kMaxPictureBytes. The memory may be
  // uncached: never read it. It keeps its contents until the next call.
  virtual Status write_picture(uint64_t size, uint8_t*& bytes) = 0;
  // Or the port is so many bytes of one of its back end's frames, until the call ends. `offset` is
  // a multiple of kBindingAlignment.
  virtual Status use_frame(const FrameMemory& frame, uint64_t offset, uint64_t size) = 0;
  // How many cells a run could have without growing the arena.
  [[nodiscard]] virtual uint32_t cells_that_fit(const Program& program) const = 0;
  // A batch of more may take so long that the device is reset. It changes from run to run.
  [[nodiscard]] virtual uint32_t timely_cells(const Program& /*program*/) const {
    return UINT32_MAX;
  }

  // A run is: prepare, fill the input ports, run, read the output ports.
  virtual Status prepare(const Program& program, const Batch& batch) = 0;
  virtual Ports& ports(const Program& program) = 0;
  virtual Status run(const Program& program) = 0;
  Errand errand;

  // The rest are about a program's last batch.

  // Adds to each of `totals_us` the time that its span of steps takes over all repeats. There is
  // one span for the whole program, or one for each step.
  virtual Status time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) = 0;
  // These two need a context for tests. Turns must be repeated in order, from the first.
  virtual Status repeat_step(const Program& program, uint32_t turn) = 0;
  virtual Status read_arena(const Program& program, const fb::Binding& tensor,
                            Span<uint8_t> copy) = 0;
};

}  // namespace ocrc::runtime
