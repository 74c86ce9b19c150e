#include "runtime/ocr/bit_map.h"

#include "runtime/base/numbers.h"
#include "runtime/ocr/byte_vectors.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kWord = BitMap::kWord;

// Swaps the two corners off the diagonal of each square of twice this side, and then within those.
template <int kSide>
void transpose_square(uint64_t (&rows)[kWord]) {
  const hn::Full128<uint64_t> pair;
  constexpr uint64_t kLeft = UINT64_MAX / ((uint64_t{1} << kSide) + 1);
  for (uint64_t* square = rows; square < rows + kWord; square += ptrdiff_t{2} * kSide) {
    if constexpr (kSide == 1) {
      const uint64_t change = (square[0] >> 1 ^ square[1]) & kLeft;
      square[0] ^= change << 1;
      square[1] ^= change;
    } else {
      for (uint64_t* row = square; row < square + kSide; row += 2) {
        const auto upper = hn::LoadU(pair, row);
        const auto lower = hn::LoadU(pair, row + kSide);
        const auto change =
            hn::And(hn::Xor(hn::ShiftRight<kSide>(upper), lower), hn::Set(pair, kLeft));
        hn::StoreU(hn::Xor(upper, hn::ShiftLeft<kSide>(change)), pair, row);
        hn::StoreU(hn::Xor(lower, change), pair, row + kSide);
      }
    }
  }
  if constexpr (kSide > 1) transpose_square<kSide / 2>(rows);
}

}  // namespace

Status BitMap::reset(uint32_t width, uint32_t height) {
  width_ = width;
  height_ = height;
  words_ = ceil_div(width, kWord) + 1;
  OCRC_TRY(bits_.resize(words_ * height + 2));
  std::memset(bits_.data(), 0, bits_.size() * sizeof(uint64_t));
  return OCRC_OK;
}

Status BitMap::set_where_over(const ProbabilityMap& map, uint8_t threshold) {
  OCRC_TRY(reset(map.width, map.height));
  const Bytes limit = all(threshold);
  const auto word_of = [&](const uint8_t* pixels) {
    const auto part = [&](size_t i) {
      return bits_over(load(pixels + i * kLanes), limit) << i * kLanes;
    };
    return part(0) | part(1) | part(2) | part(3);
  };
  const uint32_t whole = map.width / kWord;
  uint8_t rest[kWord] = {};
  for (uint32_t y = 0; y < map.height; ++y) {
    const uint8_t* pixels = map.row(y);
    uint64_t* words = row(y);
    for (uint32_t i = 0; i < whole; ++i, pixels += kWord) words[i] = word_of(pixels);
    if (const uint32_t count = map.width % kWord; count != 0) {
      words[whole] = whole != 0 ? word_of(pixels + count - kWord) >> (kWord - count)
                                : word_of(static_cast<uint8_t*>(std::memcpy(rest, pixels, count)));
    }
  }
  return OCRC_OK;
}

Status BitMap::transpose(const BitMap& other) {
  OCRC_TRY(reset(other.height_, other.width_));
  for (uint32_t left = 0; left < width_; left += kWord) {
    const uint32_t columns = std::min(kWord, width_ - left);
    for (uint32_t top = 0; top < height_; top += kWord) {
      uint64_t square[kWord];
      uint64_t any = 0;
      for (uint32_t i = 0; i < columns; ++i) any |= square[i] = other.row(left + i)[top / kWord];
      if (any == 0) continue;
      std::fill(square + columns, square + kWord, 0);
      transpose_square<kWord / 2>(square);
      const uint32_t rows = std::min(kWord, height_ - top);
      const size_t words = words_;
      uint64_t* first = row(top) + left / kWord;
      for (uint32_t i = 0; i < rows; ++i) first[i * words] = square[i];
    }
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
