#include "sdk/inputs/pixels.h"

#include <allheaders.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "sdk/inputs/alpha.h"

namespace ocrc::sdk {
namespace {

using PixAlpha = Alpha<L_RED_SHIFT, L_GREEN_SHIFT, L_BLUE_SHIFT, L_ALPHA_SHIFT>;

uint32_t channel(uint32_t pixel, int shift) { return (pixel >> shift) & 0xFF; }

// Rows of a 32-bit picture have no padding.
std::span<uint32_t> colour_pixels(Pix* pix) {
  return {pixGetData(pix), static_cast<size_t>(pixGetWidth(pix)) * pixGetHeight(pix)};
}

bool is_grey(uint32_t pixel) {
  const uint32_t green = channel(pixel, L_GREEN_SHIFT);
  return channel(pixel, L_RED_SHIFT) == green && channel(pixel, L_BLUE_SHIFT) == green;
}

// Scanners and cameras store 10 or 12 bits in 16, and such a picture's high bytes are all but
// black.
PixPointer highest_8_bits_in_use(Pix* deep) {
  uint32_t brightest = 0;
  pixGetMaxValueInRect(deep, nullptr, &brightest, nullptr, nullptr);
  const int shift = std::max(0, static_cast<int>(std::bit_width(brightest)) - 8);
  const size_t word_count = static_cast<size_t>(pixGetWpl(deep)) * pixGetHeight(deep);
  for (uint32_t& two_samples : std::span(pixGetData(deep), word_count)) two_samples >>= shift;
  return own(pixConvert16To8(deep, L_LS_BYTE));
}

}  // namespace

PixPointer to_opaque_8_bit(PixPointer pix) {
  if (pixGetColormap(pix.get()) != nullptr) {
    pix = own(pixRemoveColormap(pix.get(), REMOVE_CMAP_BASED_ON_SRC));
  }
  switch (pixGetDepth(pix.get())) {
    case 8:
      return pix;
    case 16:
      return highest_8_bits_in_use(pix.get());
    case 24:
      pix = own(pixConvert24To32(pix.get()));
      break;
    case 32:
      break;
    default:
      return own(pixConvertTo8(pix.get(), 0));
  }
  if (pixGetSpp(pix.get()) == 4) PixAlpha::flatten(colour_pixels(pix.get()));
  if (std::ranges::all_of(colour_pixels(pix.get()), is_grey)) {
    return own(pixGetRGBComponent(pix.get(), COLOR_GREEN));
  }
  return pix;
}

}  // namespace ocrc::sdk
