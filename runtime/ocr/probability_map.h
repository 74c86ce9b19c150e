#pragma once

#include <cstddef>
#include <cstdint>

namespace ocrc::runtime {

// For each pixel, the probability that it is text; 255 is 1.
struct ProbabilityMap {
  const uint8_t* values = nullptr;
  uint32_t width = 0;
  uint32_t height = 0;
  size_t stride = 0;

  [[nodiscard]] const uint8_t* row(uint32_t y) const { return values + y * stride; }
};

}  // namespace ocrc::runtime
