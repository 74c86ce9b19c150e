#include <algorithm>
#include <limits>

#include "compiler/codegen/schedule.h"

namespace ocrc::compiler {
namespace {

struct Lifetime {
  size_t buffer = 0;
  int64_t bytes = 0;
  int first = std::numeric_limits<int>::max();
  int last = -1;
};

// Places each buffer in turn in the lowest gap that is free throughout its life.
Arena place_in_order(const std::vector<Lifetime>& lives) {
  Arena arena{std::vector<int64_t>(lives.size())};
  for (size_t i = 0; i < lives.size(); ++i) {
    std::vector<std::pair<int64_t, int64_t>> busy;
    for (size_t j = 0; j < i; ++j) {
      if (lives[j].first > lives[i].last || lives[j].last < lives[i].first) continue;
      busy.emplace_back(arena.offsets[lives[j].buffer],
                        arena.offsets[lives[j].buffer] + lives[j].bytes);
    }
    std::ranges::sort(busy);
    int64_t offset = 0;
    for (const auto& [begin, end] : busy) {
      if (offset + lives[i].bytes > begin) offset = std::max(offset, end);
    }
    arena.offsets[lives[i].buffer] = offset;
    arena.bytes_per_cell = std::max(arena.bytes_per_cell, offset + lives[i].bytes);
  }
  return arena;
}

}  // namespace

Arena plan_memory(const std::vector<Kernel>& kernels, const std::vector<int64_t>& buffer_bytes,
                  int kept) {
  std::vector<Lifetime> lives;
  for (const int64_t bytes : buffer_bytes) lives.push_back({lives.size(), bytes});
  for (const Kernel& kernel : kernels) {
    for (const BufferUse& use : kernel.buffers) {
      if (use.space != fb::Space::Arena) continue;
      Lifetime& life = lives[use.index];
      life.first = std::min(life.first, kernel.level);
      life.last = use.index == kept ? kernels.back().level : std::max(life.last, kernel.level);
    }
  }
  std::ranges::stable_sort(lives, std::greater{}, &Lifetime::bytes);
  return place_in_order(lives);
}

}  // namespace ocrc::compiler
