#include "sdk/inputs/bmp.h"

#include <allheaders.h>

#include <array>
#include <cstdlib>

#include "sdk/inputs/integers.h"

namespace ocrc::sdk {
namespace {

constexpr uint32_t kRunsOfBytes = 1;
constexpr uint32_t kRunsOfNibbles = 2;
constexpr uint32_t kMasked = 3;
constexpr size_t kFileHeaderBytes = 14;
constexpr size_t kLeastInfoBytes = 40;
constexpr size_t kInfoBytesWithAlpha = 56;

struct Bmp {
  explicit Bmp(std::string_view file) : content(file) {}

  uint32_t at(size_t offset, size_t size = 4) const {
    return little_endian_at(content, offset, size);
  }
  uint32_t* row(Pix* pix, int64_t stored) const {
    return pixGetData(pix) + width * (signed_height < 0 ? stored : height - 1 - stored);
  }
  PixPointer blank() const {
    return own(pixCreate(static_cast<int>(width), static_cast<int>(height), 32));
  }

  std::string_view content;
  size_t pixels_at = at(10);
  size_t info_bytes = at(14);
  int64_t width = static_cast<int32_t>(at(18));
  int64_t signed_height = static_cast<int32_t>(at(22));  // negative when the top row is first
  int64_t height = std::abs(signed_height);
  uint32_t bits = at(28, 2);
  uint32_t compression = at(30);
};

PixPointer decode_masked(const Bmp& bmp) {
  std::array<uint32_t, 4> masks{0x7C00, 0x3E0, 0x1F, 0};  // those of plain 16-bit rows
  if (bmp.compression == kMasked) {
    const uint32_t alpha = bmp.info_bytes >= kInfoBytesWithAlpha ? bmp.at(66) : 0;
    masks = {bmp.at(54), bmp.at(58), bmp.at(62), alpha};
  }
  const size_t pixel_bytes = bmp.bits / 8;
  const size_t stride = (bmp.width * pixel_bytes + 3) / 4 * 4;
  if (bmp.pixels_at + stride * bmp.height > bmp.content.size()) return nullptr;

  PixPointer pix = bmp.blank();
  for (int64_t y = 0; y < bmp.height; ++y) {
    uint32_t* row = bmp.row(pix.get(), y);
    for (int64_t x = 0; x < bmp.width; ++x) {
      const uint64_t stored = bmp.at(bmp.pixels_at + y * stride + x * pixel_bytes, pixel_bytes);
      for (const uint32_t mask : masks) {
        row[x] = row[x] << 8 | (mask == 0 ? 255 : (stored & mask) * 255 / mask);
      }
    }
  }
  pixSetSpp(pix.get(), 4);
  return pix;
}

// Pairs of a count and a value. A count of 0 makes the value a command, or the length of a literal.
PixPointer decode_runs(const Bmp& bmp) {
  constexpr uint32_t kEndOfRow = 0;
  constexpr uint32_t kEndOfPicture = 1;
  constexpr uint32_t kSkip = 2;
  const uint32_t per_byte = bmp.compression == kRunsOfNibbles ? 2 : 1;
  PixPointer pix = bmp.blank();
  int64_t x = 0;
  int64_t y = 0;
  const auto put = [&](uint32_t byte, uint32_t place) {
    const size_t index = per_byte == 1 ? byte : place % 2 == 0 ? byte >> 4 : byte & 15;
    const uint32_t rgb = bmp.at(kFileHeaderBytes + bmp.info_bytes + 4 * index, 3);
    if (x < bmp.width) bmp.row(pix.get(), y)[x++] = rgb << 8;
  };
  for (size_t at = bmp.pixels_at; y < bmp.height;) {
    if (at + 2 > bmp.content.size()) return nullptr;
    const uint32_t count = bmp.at(at++, 1);
    const uint32_t value = bmp.at(at++, 1);
    if (count > 0) {
      for (uint32_t i = 0; i < count; ++i) put(value, i);
    } else if (value == kEndOfRow) {
      x = 0;
      ++y;
    } else if (value == kEndOfPicture) {
      break;
    } else if (value == kSkip) {
      x += bmp.at(at++, 1);
      y += bmp.at(at++, 1);
    } else {
      for (uint32_t i = 0; i < value; ++i) put(bmp.at(at + i / per_byte, 1), i);
      const size_t bytes = (value + per_byte - 1) / per_byte;
      at += bytes + bytes % 2;
    }
  }
  return pix;
}

}  // namespace

std::pair<int64_t, int64_t> bmp_size(std::string_view content) {
  const Bmp bmp(content);
  if (bmp.info_bytes < kLeastInfoBytes) return {};
  return {bmp.width, bmp.height};
}

PixPointer decode_bmp(std::string_view content) {
  const Bmp bmp(content);
  if (bmp.compression == kRunsOfBytes || bmp.compression == kRunsOfNibbles) return decode_runs(bmp);
  if (bmp.bits == 16 || (bmp.bits == 32 && bmp.compression == kMasked)) return decode_masked(bmp);
  return PixPointer(
      pixReadMemBmp(reinterpret_cast<const uint8_t*>(content.data()), content.size()));
}

}  // namespace ocrc::sdk
