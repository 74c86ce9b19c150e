// Sixteen pixels at a time, on the vectors that every CPU of this architecture has. Work on a
// page's pixels is bound by memory or by branches, so wider ones would gain little.
#pragma once

#define HWY_HEADER_ONLY
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BROKEN_EMU128 0  // a CPU without vectors still gets 16 lanes
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV)
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstdint>

namespace ocrc::runtime {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kLanes = 16;
constexpr hn::Full128<uint8_t> kBytes;
using Bytes = hn::Vec<decltype(kBytes)>;

inline Bytes load(const uint8_t* from) { return hn::LoadU(kBytes, from); }
inline void store(Bytes bytes, uint8_t* to) { hn::StoreU(bytes, kBytes, to); }
inline Bytes all(uint8_t value) { return hn::Set(kBytes, value); }

inline void prefetch(const uint8_t* from, size_t size) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < size; at += kCacheLine) hwy::Prefetch(from + at);
}

// Bit i says whether byte i is over its limit.
inline uint64_t bits_over(Bytes bytes, Bytes limit) {
  return hn::BitsFromMask(kBytes, hn::Gt(bytes, limit));
}

// These two need a bit that is set.
inline uint32_t zeros_on_top(uint64_t bits) {
  return static_cast<uint32_t>(hwy::Num0BitsAboveMS1Bit_Nonzero64(bits));
}
inline uint32_t lowest_bit(uint64_t bits) {
  return static_cast<uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits));
}

}  // namespace ocrc::runtime
