#include <algorithm>
#include <limits>
#include <map>
#include <random>

#include "compiler/schedule/schedule.h"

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

// No arena can be smaller.
int64_t peak_of(const std::vector<Lifetime>& lives) {
  int64_t peak = 0;
  for (const Lifetime& born : lives) {
    int64_t live = 0;
    for (const Lifetime& life : lives) {
      if (life.first <= born.first && born.first <= life.last) live += life.bytes;
    }
    peak = std::max(peak, live);
  }
  return peak;
}

// A million units of `work` take about a millisecond.
bool is_worth_more_work(int64_t bytes, int64_t peak, size_t work) {
  if (bytes > peak + peak / 12) return work < 200'000'000;
  return bytes > peak + peak / 32 && work < 4'000'000;
}

// Largest first is nearly always the best order. Where it leaves gaps, a buffer that ended up too
// high is placed earlier, again and again.
Arena place_tightly(std::vector<Lifetime> lives) {
  std::ranges::stable_sort(lives, std::greater{}, &Lifetime::bytes);
  const int64_t peak = peak_of(lives);
  Arena best = place_in_order(lives);
  std::minstd_rand random;
  for (size_t work = 0; is_worth_more_work(best.bytes_per_cell, peak, work);
       work += lives.size() * (lives.size() + 100)) {
    std::vector<size_t> too_high;
    for (size_t i = 0; i < lives.size(); ++i) {
      if (best.offsets[lives[i].buffer] + lives[i].bytes > peak) too_high.push_back(i);
    }
    // Some moves are of any buffer, to get out of a dead end.
    const bool any = random() % 2 == 0;
    const size_t moved = any ? random() % lives.size() : too_high[random() % too_high.size()];
    std::vector<Lifetime> order = lives;
    const auto from = order.begin() + static_cast<ptrdiff_t>(moved);
    std::rotate(order.begin() + static_cast<ptrdiff_t>(random() % (moved + 1)), from, from + 1);
    if (Arena tried = place_in_order(order); tried.bytes_per_cell <= best.bytes_per_cell) {
      best = std::move(tried);
      lives = std::move(order);
    }
  }
  return best;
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
  // What a loop was given must be there for its next pass too.
  std::map<int, int> first_levels;
  for (const Kernel& kernel : kernels) {
    if (!is_in_loop(kernel.section)) continue;
    const int first = first_levels.emplace(kernel.section / 3, kernel.level).first->second;
    for (Lifetime& life : lives) {
      if (life.first < first && life.last >= first) life.last = std::max(life.last, kernel.level);
    }
  }
  return place_tightly(std::move(lives));
}

}  // namespace ocrc::compiler
