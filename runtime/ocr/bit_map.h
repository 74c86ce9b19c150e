// One bit for each pixel of a map. The lowest bit of a word is its leftmost pixel.
#pragma once

#include <cstdint>
#include <cstring>

#include "runtime/base/vector.h"
#include "runtime/ocr/probability_map.h"

namespace ocrc::runtime {

class BitMap {
 public:
  static constexpr uint32_t kWord = 64;  // pixels

  // With no bit set.
  Status reset(uint32_t width, uint32_t height);
  Status set_where_over(const ProbabilityMap& map, uint8_t threshold);
  Status transpose(const BitMap& other);

  [[nodiscard]] uint32_t width() const { return width_; }
  [[nodiscard]] uint32_t height() const { return height_; }
  // Of a row. The last has no bit set, and nor has the one before the first.
  [[nodiscard]] size_t words() const { return words_; }
  [[nodiscard]] const uint64_t* row(size_t y) const { return bits_.data() + 1 + y * words_; }
  uint64_t* row(size_t y) { return bits_.data() + 1 + y * words_; }

  [[nodiscard]] bool at(uint32_t x, uint32_t y) const {
    return (row(y)[x / kWord] >> x % kWord & 1) != 0;
  }
  // At least 57 pixels from `x` on. They may reach a word past either end of the row.
  [[nodiscard]] uint64_t from(int x, size_t y) const {
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const uint8_t*>(row(y)) + (x >> 3), sizeof(bits));
    return bits >> (x & 7);
  }
  // `x` is a multiple of 16.
  void set_sixteen(uint32_t x, uint32_t y, uint64_t bits) {
    const auto sixteen = static_cast<uint16_t>(bits);
    std::memcpy(reinterpret_cast<uint8_t*>(row(y)) + x / 8, &sixteen, sizeof(sixteen));
  }
  void erase(uint32_t x, uint32_t y) { row(y)[x / kWord] &= ~(uint64_t{1} << x % kWord); }

 private:
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  size_t words_ = 0;
  Vector<uint64_t> bits_;
};

}  // namespace ocrc::runtime
