#include "tools/inspect/memory_plan.h"

#include <algorithm>

namespace ocrc::tools {

bool has_sources(const fb::Program& program) {
  return std::all_of(program.steps()->begin(), program.steps()->end(),
                     [](const fb::Step* step) { return step->source() != nullptr; });
}

ArenaBuffers arena_buffers(const fb::Program& program) {
  ArenaBuffers buffers;
  if (!has_sources(program)) return buffers;
  for (uint32_t index = 0; index < program.steps()->size(); ++index) {
    const fb::Step& step = *program.steps()->Get(index);
    for (const fb::Binding* binding : *step.bindings()) {
      if (binding->space() != fb::Space::Arena) continue;
      const ArenaBuffer first{binding->offset(), binding->size(), step.level(), 0, index};
      buffers.emplace(binding->index(), first).first->second.last_level = step.level();
    }
  }
  if (program.self_test() == nullptr) return buffers;
  for (const fb::Check* check : *program.self_test()->checks()) {
    const auto checked = buffers.find(check->where()->index());
    if (check->where()->space() == fb::Space::Arena && checked != buffers.end()) {
      checked->second.kept = true;
    }
  }
  return buffers;
}

uint64_t peak_live_bytes(const ArenaBuffers& buffers) {
  std::map<uint64_t, int64_t> changes;  // by level
  for (const auto& [index, buffer] : buffers) {
    changes[buffer.first_level] += static_cast<int64_t>(buffer.bytes);
    changes[uint64_t{buffer.last_level} + 1] -= static_cast<int64_t>(buffer.bytes);
  }
  int64_t live = 0;
  int64_t peak = 0;
  for (const auto& [level, change] : changes) peak = std::max(peak, live += change);
  return peak;
}

}  // namespace ocrc::tools
