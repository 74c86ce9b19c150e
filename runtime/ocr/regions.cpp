#include "runtime/ocr/regions.h"

#include <algorithm>
#include <cstring>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace ocrc::runtime {
namespace {

constexpr uint32_t kBlock = 64;  // pixels, one to each bit of a word
constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kHighBits = kEachByte * 0x80;

uint32_t lowest_bit(uint64_t bits) {
#ifdef _MSC_VER
  unsigned long index = 0;
  _BitScanForward64(&index, bits);
  return index;
#else
  return static_cast<uint32_t>(__builtin_ctzll(bits));
#endif
}

// Compares eight bytes at a time in ordinary registers.
class Threshold {
 public:
  explicit Threshold(uint8_t threshold)
      : carry_(kEachByte * (0x7FU - (threshold & 0x7FU))), high_(threshold >= 0x80) {
    uint32_t power = 1;
    while (power * 2 <= threshold + 1U) power *= 2;
    could_pass_ = kEachByte * (0x100 - power);
  }

  // Bit i says whether pixel i is above the threshold.
  uint64_t operator()(const uint8_t* block) const {
    const auto word = [&](uint32_t index) {
      uint64_t bytes = 0;
      std::memcpy(&bytes, block + index * sizeof(bytes), sizeof(bytes));
      return bytes;
    };
    const uint64_t any =
        word(0) | word(1) | word(2) | word(3) | word(4) | word(5) | word(6) | word(7);
    if ((any & could_pass_) == 0) return 0;
    constexpr uint64_t kGatherHighBits = 0x0002040810204081;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < kBlock / 8; ++i) {
      const uint64_t bytes = word(i);
      const uint64_t low_passes = (bytes & ~kHighBits) + carry_;
      const uint64_t passes = (high_ ? low_passes & bytes : low_passes | bytes) & kHighBits;
      bits |= (passes * kGatherHighBits >> 56) << (8 * i);
    }
    return bits;
  }

 private:
  uint64_t carry_;  // sets a byte's high bit when its other bits exceed the threshold's
  bool high_;
  uint64_t could_pass_;  // a byte with none of these bits is background
};

Status scan_row(const ProbabilityMap& map, uint32_t y, const Threshold& above, Vector<Run>& runs) {
  const uint8_t* row = map.row(y);
  uint64_t inside = 0;
  uint32_t begin = 0;
  // The last block is partial, or empty; its padding ends a run that reaches the edge.
  for (uint32_t x = 0; x <= map.width; x += kBlock) {
    uint64_t bits = 0;
    if (const uint32_t rest = map.width - x; rest >= kBlock) {
      bits = above(row + x);
    } else if (rest != 0 && map.width >= kBlock) {
      bits = above(row + map.width - kBlock) >> (kBlock - rest);
    } else if (rest != 0) {
      uint8_t padded[kBlock] = {};
      std::memcpy(padded, row, rest);
      bits = above(padded);
    }
    for (uint64_t edges = bits ^ (bits << 1 | inside); edges != 0; edges &= edges - 1) {
      const uint32_t edge = x + lowest_bit(edges);
      inside ^= 1;
      if (inside != 0) {
        begin = edge;
      } else {
        OCRC_TRY(runs.push({y, begin, edge, static_cast<uint32_t>(runs.size()), Run::kLast}));
      }
    }
  }
  return OCRC_OK;
}

uint32_t find_root(Span<Run> runs, uint32_t index) {
  while (runs[index].root != index) {
    runs[index].root = runs[runs[index].root].root;
    index = runs[index].root;
  }
  return index;
}

// Unites the runs from `current` on with those of the row before, which start at `previous`.
void join_rows(Span<Run> runs, uint32_t previous, uint32_t current) {
  for (uint32_t upper = previous, lower = current; upper < current && lower < runs.size();) {
    if (runs[upper].begin <= runs[lower].end && runs[lower].begin <= runs[upper].end) {
      const uint32_t a = find_root(runs, upper);
      const uint32_t b = find_root(runs, lower);
      runs[std::max(a, b)].root = std::min(a, b);
    }
    if (runs[upper].end < runs[lower].end) {
      ++upper;
    } else {
      ++lower;
    }
  }
}

}  // namespace

Status find_regions(const ProbabilityMap& map, uint8_t threshold, Vector<Run>& runs) {
  runs.clear();
  const Threshold above(threshold);
  uint32_t previous = 0;
  for (uint32_t y = 0; y < map.height; ++y) {
    const auto current = static_cast<uint32_t>(runs.size());
    OCRC_TRY(scan_row(map, y, above, runs));
    join_rows(runs, previous, current);
    previous = current;
  }
  // A run's parent comes before it, so one pass in order finishes every root.
  for (Run& run : runs) run.root = runs[run.root].root;
  for (auto i = static_cast<uint32_t>(runs.size()); i-- > 0;) {
    Run& root = runs[runs[i].root];
    if (runs[i].root == i) continue;
    runs[i].next = root.next;
    root.next = i;
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
