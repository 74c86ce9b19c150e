// The kernels that only move values about, and so are the same for every instruction set.
#pragma once

#include "runtime/backends/cpu/task.h"

namespace ocrc::runtime::cpu {

constexpr uint32_t kMostFactors = 32;

// Input, Fill, Select, Stack, Reblock, Resize or Copy. An index outside its source gives zero.
void gather(const Task& task);

}  // namespace ocrc::runtime::cpu
