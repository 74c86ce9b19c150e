#include "runtime/plan/elements.h"

#include <cstring>

namespace ocrc::runtime {
namespace {

template <typename T>
T load(const uint8_t* bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace

double element_at(const uint8_t* bytes, fb::Element element, size_t index) {
  switch (element) {
    case fb::Element::F32:
      return load<float>(bytes, index);
    case fb::Element::F16:
      return widened(load<uint16_t>(bytes, index));
    case fb::Element::U32:
      return load<uint32_t>(bytes, index);
    default:
      return bytes[index];
  }
}

}  // namespace ocrc::runtime
