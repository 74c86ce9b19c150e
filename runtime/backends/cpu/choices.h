// The kernels in which values or an item's length decide what is taken. They are the same for every
// instruction set.
#pragma once

#include "runtime/backends/cpu/task.h"

namespace ocrc::runtime::cpu {

// PickRows, PickChannels, Scatter, Rank, Suppress, Largest or Reverse.
void choose(const Task& task);

}  // namespace ocrc::runtime::cpu
