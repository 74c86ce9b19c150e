// Runs one step on some rows of one item, band by band. For each band of the last operation, the
// earlier ones compute the rows that it needs and that their windows do not hold already.
#pragma once

#include "runtime/backends/cpu/program.h"

namespace ocrc::runtime::cpu {

// Where a step keeps things in a lane's scratch. It serves any item up to the one it was made for.
struct StepLayout {
  int band_rows;
  int* capacities;         // rows, for each buffer that is a window
  uint64_t window_floats;  // of them all
  uint64_t kernel_floats;
  uint64_t term_floats;

  [[nodiscard]] uint64_t floats() const { return window_floats + kernel_floats + term_floats; }
};

int rows_of(const Step& step, ItemSize size);
// With at least one band for each of `threads`, if the item has the rows.
StepLayout lay_out(const Step& step, ItemSize size, uint32_t threads, int* capacities);

// Where one item of a batch lies.
struct Item {
  ItemSize size;
  BatchSize earlier;  // the items before it, in the ports
  uint8_t* arena;
  uint64_t arena_cells;
  bool shares_arena;  // with those items, which then come before it there too
};

struct PortMemory {
  const fb::Program* program;
  Span<uint8_t* const> ports;
  const uint32_t* allowed;
};

// `first_row` is at the start of a band.
void run_bands(const Step& step, const StepLayout& layout, const Item& item,
               const PortMemory& memory, const Kernels& kernels, float* scratch, int first_row,
               int end_row);

}  // namespace ocrc::runtime::cpu
