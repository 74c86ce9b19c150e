// Barriers, then memory.
#pragma once

#include <vector>

#include "compiler/schedule/kernel.h"

namespace ocrc::compiler {

// Gives each kernel the first level after all that it depends on and all earlier sections, and
// sorts them by level.
void assign_levels(std::vector<Kernel>& kernels);

struct Arena {
  std::vector<int64_t> offsets;  // bytes per cell, for each buffer
  int64_t bytes_per_cell = 0;
};

// Lifetimes are counted in levels, so that reusing memory needs no further barrier.
// Buffer `kept`, unless negative, stays intact to the end.
Arena plan_memory(const std::vector<Kernel>& kernels, const std::vector<int64_t>& buffer_bytes,
                  int kept);

}  // namespace ocrc::compiler
