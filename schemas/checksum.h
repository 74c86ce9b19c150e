// The checksum that ends a plan file. It detects damage; it is no defence against forgery.
#ifndef OCRC_SCHEMAS_CHECKSUM_H_
#define OCRC_SCHEMAS_CHECKSUM_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ocrc {

// Every step is invertible, so a change within one word always changes the result.
// Eight independent lanes keep a large plan's start-up cost near that of reading it.
inline uint64_t checksum(const void* data, size_t size) {
  constexpr size_t kLanes = 8;
  const auto mix = [](uint64_t state, uint64_t word) {
    const uint64_t product = (state ^ word) * 0x9E3779B97F4A7C15ULL;
    return product ^ (product >> 29);
  };
  const auto* bytes = static_cast<const unsigned char*>(data);
  uint64_t lanes[kLanes] = {1, 2, 3, 4, 5, 6, 7, 8};
  size_t at = 0;
  for (; size - at >= sizeof(lanes); at += sizeof(lanes)) {
    uint64_t words[kLanes];
    std::memcpy(words, bytes + at, sizeof(words));
    for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = mix(lanes[lane], words[lane]);
  }
  uint64_t result = size;
  for (const uint64_t lane : lanes) result = mix(result, lane);
  for (; at < size; ++at) result = mix(result, bytes[at]);
  return result;
}

}  // namespace ocrc

#endif  // OCRC_SCHEMAS_CHECKSUM_H_
