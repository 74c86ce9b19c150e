#include "runtime/ocr/regions.h"

#include <algorithm>

#include "runtime/ocr/byte_vectors.h"

namespace ocrc::runtime {
namespace {

// Writes a row's runs from `next` on, which will have the number `index`. Gives their end.
Run* scan_row(Span<const uint64_t> words, uint32_t y, Run* next, uint32_t index) {
  Run* open = next;  // the first that has no end yet
  uint64_t before = 0;
  uint32_t x = 0;
  for (const uint64_t bits : words) {
    const uint64_t shifted = bits << 1 | before >> (BitMap::kWord - 1);
    uint64_t ends = shifted & ~bits;
    // One loop for both, since it is leaving a loop that takes the time.
    for (uint64_t begins = bits & ~shifted; (begins | ends) != 0;) {
      constexpr uint64_t kStop = uint64_t{1} << (BitMap::kWord - 1);
      next->y = y;
      next->begin = x + lowest_bit(begins | kStop);
      next->root = index;
      next->next = Run::kLast;
      open->end = x + lowest_bit(ends | kStop);
      const uint32_t began = begins != 0 ? 1 : 0;
      next += began;
      index += began;
      open += ends != 0 ? 1 : 0;
      begins &= begins - 1;
      ends &= ends - 1;
    }
    before = bits;
    x += BitMap::kWord;
  }
  return next;
}

uint32_t find_root(Run* runs, uint32_t index) {
  while (runs[index].root != index) {
    runs[index].root = runs[runs[index].root].root;
    index = runs[index].root;
  }
  return index;
}

// Unites the runs from `current` to `end` with those of the row before, which start at `previous`.
// Whether two touch cannot be predicted, so only the rare meeting of two regions takes a branch.
void join_rows(Run* runs, uint32_t previous, uint32_t current, uint32_t end) {
  for (uint32_t upper = previous, lower = current; upper < current && lower < end;) {
    const Run above = runs[upper];
    Run& own = runs[lower];
    const bool touches = std::max(above.begin, own.begin) <= std::min(above.end, own.end);
    const uint32_t offered = above.root | (static_cast<uint32_t>(touches) - 1);
    if (std::max(offered, own.root) < lower && offered != own.root) {
      const uint32_t a = find_root(runs, offered);
      const uint32_t b = find_root(runs, own.root);
      own.root = runs[std::max(a, b)].root = std::min(a, b);
    } else {
      own.root = std::min(own.root, offered);
    }
    const auto upper_ends = static_cast<uint32_t>(above.end < own.end);
    upper += upper_ends;
    lower += 1 - upper_ends;
  }
}

}  // namespace

Status find_regions(const BitMap& map, uint32_t top, uint32_t bottom, Vector<Run>& runs) {
  runs.clear();
  uint32_t previous = 0;
  for (uint32_t y = top; y < bottom; ++y) {
    const auto current = static_cast<uint32_t>(runs.size());
    OCRC_TRY(runs.reserve(size_t{current} + map.width() / 2 + 2));
    const Run* end = scan_row({map.row(y), map.words()}, y - top, runs.end(), current);
    runs.truncate(static_cast<size_t>(end - runs.data()));
    join_rows(runs.data(), previous, current, static_cast<uint32_t>(runs.size()));
    previous = current;
  }
  // A run's parent comes before it, so one pass in order finishes every root.
  for (Run& run : runs) run.root = runs[run.root].root;
  for (auto i = static_cast<uint32_t>(runs.size()); i-- > 0;) {
    Run& root = runs[runs[i].root];
    const uint32_t later = root.next;
    root.next = i;
    runs[i].next = later;  // last, since it may be the root itself
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
