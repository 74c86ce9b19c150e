// A program as the CPU runs it: its weights packed for the instruction set, and what each
// operation needs of its step's windows.
#pragma once

#include "runtime/backends/cpu/pool.h"
#include "runtime/backends/cpu/shapes.h"
#include "runtime/plan/variant.h"

namespace ocrc::runtime::cpu {

// Output row r needs `size` rows of a window, from r * stride / divisor - pad on.
struct Reach {
  uint32_t writes;  // the buffer of the operation that reads
  uint32_t buffer;
  int stride;
  int divisor;
  int pad;
  int size;
};

struct Step {
  const fb::CpuStep* spec;
  Span<const Operation> operations;
  Span<const Reach> reaches;  // those of the last operation first
  uint32_t first_buffer;      // among all of the program's
  bool slides;                // bands share rows, so threads that meet repeat work
};

class CpuProgram {
 public:
  Status load(const Program& program, const Kernels& kernels, Pool& pool, Tally& tally);
  void unload() { memory_.reset(); }

  [[nodiscard]] Span<const Step> steps() const { return steps_.view(); }
  [[nodiscard]] uint32_t buffer_count() const { return buffer_count_; }

 private:
  Status list_reaches(const fb::CpuStep& step);
  // Returns the bytes that the operations' data take from `first` on, and points them there.
  uint64_t place_data(const Kernels& kernels, uint8_t* first);

  Vector<Step> steps_;
  Vector<Operation> operations_;
  Vector<Reach> reaches_;
  uint32_t buffer_count_ = 0;
  Block memory_;
};

}  // namespace ocrc::runtime::cpu
