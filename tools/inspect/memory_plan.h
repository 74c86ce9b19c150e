// A program's arena, as its steps' bindings tell it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "schemas/plan_generated.h"

namespace ocrc::tools {

// Sizes and offsets are bytes per cell.
struct ArenaBuffer {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  uint32_t first_level = 0;
  uint32_t last_level = 0;
  uint32_t first_step = 0;
  bool kept = false;  // the self-test reads it after the last level
};

// By Binding.index.
using ArenaBuffers = std::map<uint32_t, ArenaBuffer>;

// Whether its steps say what they compute, which those of the first plans do not.
bool has_sources(const fb::Program& program);

// Empty unless has_sources().
ArenaBuffers arena_buffers(const fb::Program& program);

// The most that is live at any one level: no arena could be smaller.
uint64_t peak_live_bytes(const ArenaBuffers& buffers);

}  // namespace ocrc::tools
