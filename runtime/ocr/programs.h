// What each user of a network asks of the call that it is in.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/plan/call.h"

namespace ocrc::runtime {

// These bound a context's memory. A tile holds a 1600 x 1600 map; a pass of REC, a dense form.
constexpr uint64_t kTilePixels = 1600 * 1600;
constexpr uint32_t kRecPassCells = 2048;
constexpr uint32_t kClsPassCells = 32;

// Compiles and tests it on first use.
inline Status ready_program(const Call& call, const char* name, Program*& program) {
  program = call.variant.program(name);
  return call.loader.make_ready(call.variant, *program);
}

inline uint32_t pass_cells(const Call& call, const Program& program, uint32_t least) {
  return std::min(std::max(least >> call.halvings, call.context.cells_that_fit(program)),
                  call.context.timely_cells(program));
}

// `wanted`, or less if the plan, or else this device, allows less in one run.
inline uint32_t run_limit(const Call& call, const Program& program, uint64_t wanted) {
  const uint32_t allowed = std::min(call.loader.common_max_cells(program), program.max_cells);
  return static_cast<uint32_t>(std::max<uint64_t>(std::min<uint64_t>(wanted, allowed), 1));
}

}  // namespace ocrc::runtime
