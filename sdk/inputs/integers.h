// Unsigned integers of up to 4 bytes in a file's content. Those past its end are 0.
#pragma once

#include <cstdint>
#include <string_view>

namespace ocrc::sdk {

inline uint32_t big_endian_at(std::string_view bytes, size_t at, size_t size) {
  if (at + size > bytes.size()) return 0;
  uint32_t value = 0;
  for (size_t i = 0; i < size; ++i) value = value << 8 | static_cast<uint8_t>(bytes[at + i]);
  return value;
}

inline uint32_t little_endian_at(std::string_view bytes, size_t at, size_t size) {
  if (at + size > bytes.size()) return 0;
  uint32_t value = 0;
  for (size_t i = size; i-- > 0;) value = value << 8 | static_cast<uint8_t>(bytes[at + i]);
  return value;
}

}  // namespace ocrc::sdk
