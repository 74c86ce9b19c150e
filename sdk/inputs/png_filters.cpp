// Each pixel waits for its left neighbour, so one row cannot use vectors. But 16 rows can, if each
// runs one pixel behind the row above: lane r of step t is pixel t - r of row r. Blocks of 16 steps
// are transposed on their way in and out.
#include "sdk/inputs/png_filters.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

namespace ocrc::sdk {
namespace {

enum Filter : uint8_t { kNone, kLeft, kAbove, kAverage, kPaeth };

constexpr ptrdiff_t kLanes = 16;
constexpr ptrdiff_t kCacheLine = 64;
using Lanes = uint8_t __attribute__((vector_size(kLanes)));
using Words = uint32_t __attribute__((vector_size(kLanes)));
using Block = std::array<Lanes, kLanes>;

// Unrolled, so that the block stays in registers.
[[gnu::always_inline]] inline void transpose(Block& block) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const Block old = block;
#pragma GCC unroll 8
    for (size_t i = 0; i < kLanes / 2; ++i) {
      const Lanes a = old[i];
      const Lanes b = old[i + kLanes / 2];
      block[2 * i] =
          __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      block[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29,
                                                 14, 30, 15, 31);
    }
  }
}

Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
Lanes most(Lanes a, Lanes b) { return a > b ? a : b; }
Lanes distance(Lanes a, Lanes b) { return most(a, b) - least(a, b); }

// Of the three neighbours, the one nearest to left + above - corner.
Lanes paeth(Lanes left, Lanes above, Lanes corner) {
  const Lanes off_left = distance(above, corner);
  const Lanes off_above = distance(left, corner);
  const Lanes nearer = least(off_left, off_above);
  // The corner is off by the sum of those two, and so never nearer, unless it lies between them.
  const auto between = (left > corner) ^ (above > corner);
  const auto corner_wins = between & (distance(off_left, off_above) < nearer);
  return corner_wins ? corner : off_left == nearer ? left : above;
}

// What lies outside the row is zero.
Lanes load(const uint8_t* row, ptrdiff_t x, ptrdiff_t width) {
  Lanes lanes{};
  for (ptrdiff_t i = std::max<ptrdiff_t>(0, -x); i < std::min(kLanes, width - x); ++i)
    lanes[i] = row[x + i];
  return lanes;
}

void store(Lanes lanes, uint8_t* row, ptrdiff_t x, ptrdiff_t width) {
  for (ptrdiff_t i = std::max<ptrdiff_t>(0, -x); i < std::min(kLanes, width - x); ++i)
    row[x + i] = lanes[i];
}

// `top` is the first pixel of `count` rows, and `before` that of the finished row above them.
// So many bytes follow the rows.
void undo_band(uint8_t* top, const uint8_t* before, ptrdiff_t width, ptrdiff_t count, Lanes filters,
               ptrdiff_t following) {
  Lanes left{};
  Lanes corner{};
  for (ptrdiff_t x = 0; x < width + count - 1; x += kLanes) {
    // The CPU does not fetch ahead in so many rows at once. These bytes are the next band's.
    for (ptrdiff_t at = x * kLanes; at < std::min((x + kLanes) * kLanes, following);
         at += kCacheLine)
      __builtin_prefetch(top + count * (width + 1) + at);
    const bool is_inside = count == kLanes && x >= kLanes && x + kLanes <= width;
    Block block;
    uint8_t edge[kLanes];
    if (is_inside) {
#pragma GCC unroll 16
      for (ptrdiff_t r = 0; r < kLanes; ++r) std::memcpy(&block[r], top + r * width + x, kLanes);
      std::memcpy(edge, before + x, kLanes);
    } else {
      for (ptrdiff_t r = 0; r < kLanes; ++r)
        block[r] = r < count ? load(top + r * (width + 1), x - r, width) : Lanes{};
      const Lanes partial = load(before, x, width);
      std::memcpy(edge, &partial, kLanes);
    }
    transpose(block);
    for (ptrdiff_t step = 0; step < kLanes; ++step) {
      const Lanes above = __builtin_shufflevector(Lanes{}, left, 15, 16, 17, 18, 19, 20, 21, 22, 23,
                                                  24, 25, 26, 27, 28, 29, 30) |
                          reinterpret_cast<Lanes>(Words{edge[step]});
      const Lanes average = (left & above) + ((left ^ above) >> 1);
      const Lanes simple = (filters == uint8_t{kLeft} ? left : 0) |
                           (filters == uint8_t{kAbove} ? above : 0) |
                           (filters == uint8_t{kAverage} ? average : 0);
      left = block[step] += filters == uint8_t{kPaeth} ? paeth(left, above, corner) : simple;
      corner = above;
    }
    transpose(block);
    if (is_inside) {
#pragma GCC unroll 16
      for (ptrdiff_t r = 0; r < kLanes; ++r) std::memcpy(top + r * width + x, &block[r], kLanes);
    } else {
      for (ptrdiff_t r = 0; r < count; ++r) store(block[r], top + r * (width + 1), x - r, width);
    }
  }
}

}  // namespace

bool undo_png_filters(uint8_t* rows, size_t width, size_t height) {
  const size_t stride = width + 1;
  const std::vector<uint8_t> zeros(width);
  for (size_t y = 0; y < height;) {
    uint8_t* top = rows + y * stride + 1;
    const uint8_t* before = y == 0 ? zeros.data() : top - stride;
    if (top[-1] == kNone || top[-1] == kAbove) {
      if (top[-1] == kAbove) std::transform(top, top + width, before, top, std::plus<uint8_t>());
      ++y;
      continue;
    }
    const size_t count = std::min<size_t>(kLanes, height - y);
    Lanes filters{};
    for (size_t r = 0; r < count; ++r) {
      filters[r] = rows[(y + r) * stride];
      if (filters[r] > kPaeth) return false;
    }
    undo_band(top, before, static_cast<ptrdiff_t>(width), static_cast<ptrdiff_t>(count), filters,
              static_cast<ptrdiff_t>((height - y - count) * stride) - 1);
    y += count;
  }
  return true;
}

}  // namespace ocrc::sdk
