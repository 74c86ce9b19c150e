#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "schemas/plan_generated.h"

namespace ocrc::runtime {

// From the bits of an FP16 value. An infinity becomes NaN.
inline float widened(uint16_t half) {
  const uint32_t size = half & 0x7FFFU;
  const uint32_t bits = size >= 0x7C00 ? 0x7FC00000 : (size << 13) + (112 << 23);
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  if (size < 0x400) value = static_cast<float>(size) * 0x1p-24F;
  return half != size ? -value : value;
}

// One value of what a kernel wrote. An infinite FP16 value is given as NaN.
double element_at(const uint8_t* bytes, fb::Element element, size_t index);

}  // namespace ocrc::runtime
