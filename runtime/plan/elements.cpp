#include "runtime/plan/elements.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace ocrc::runtime {
namespace {

template <typename T>
T load(const uint8_t* bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

double from_half(uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F) return std::numeric_limits<double>::quiet_NaN();
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace

double element_at(const uint8_t* bytes, fb::Element element, size_t index) {
  switch (element) {
    case fb::Element::F32:
      return load<float>(bytes, index);
    case fb::Element::F16:
      return from_half(load<uint16_t>(bytes, index));
    case fb::Element::U32:
      return load<uint32_t>(bytes, index);
    default:
      return bytes[index];
  }
}

}  // namespace ocrc::runtime
