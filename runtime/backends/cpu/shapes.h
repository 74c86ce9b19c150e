// What the runner and the verifier both work out from an operation.
#pragma once

#include "runtime/backends/cpu/task.h"

namespace ocrc::runtime::cpu {

constexpr uint32_t kMostBuffers = 64;  // in a step

// Null unless it has one.
const fb::CpuWindow* window_of(const fb::CpuOperation& operation);
constexpr uint32_t gate_count(fb::CpuCell cell) {
  return cell == fb::CpuCell::Plain ? 1 : cell == fb::CpuCell::Lstm ? 4 : 3;
}

ProductShape shape_of(const fb::CpuOperation& convolution);

}  // namespace ocrc::runtime::cpu
