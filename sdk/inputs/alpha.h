// Flattens transparent pixels. It needs no library, so the JavaScript binding uses it too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace ocrc::sdk {

// For pixels of 32 bits, whose channels start at these bits.
template <int kRed, int kGreen, int kBlue, int kAlpha>
class Alpha {
 public:
  static void flatten(std::span<uint32_t> pixels) {
    const auto is_opaque = [](uint32_t pixel) { return channel(pixel, kAlpha) == kOpaque; };
    // Some programs write a fourth channel of zeros that was never meant as alpha.
    const auto is_clear = [](uint32_t pixel) { return channel(pixel, kAlpha) == 0; };
    if (std::ranges::all_of(pixels, is_opaque) || std::ranges::all_of(pixels, is_clear)) return;

    const uint32_t background = contrasting_level(pixels);
    for (uint32_t& pixel : pixels) {
      const uint32_t alpha = channel(pixel, kAlpha);
      const uint32_t behind = background * (kOpaque - alpha) + kOpaque / 2;
      uint32_t blended = kOpaque << kAlpha;
      for (const int shift : {kRed, kGreen, kBlue}) {
        blended |= (channel(pixel, shift) * alpha + behind) / kOpaque << shift;
      }
      pixel = blended;
    }
  }

 private:
  static constexpr uint32_t kOpaque = 255;

  static uint32_t channel(uint32_t pixel, int shift) { return (pixel >> shift) & 0xFF; }

  // Of white, black and mid-grey, the level that hides the least of what is drawn.
  static uint32_t contrasting_level(std::span<const uint32_t> pixels) {
    uint64_t near_white = 0;
    uint64_t near_black = 0;
    uint64_t near_grey = 0;
    for (const uint32_t pixel : pixels) {
      const uint32_t brightness =
          (channel(pixel, kRed) + 2 * channel(pixel, kGreen) + channel(pixel, kBlue)) / 4;
      const uint32_t alpha = channel(pixel, kAlpha);
      if (brightness >= 176) near_white += alpha;
      if (brightness < 80) near_black += alpha;
      if (brightness >= 96 && brightness < 160) near_grey += alpha;
    }
    if (near_white <= std::min(near_black, near_grey)) return 255;
    return near_black <= near_grey ? 0 : 128;
  }
};

}  // namespace ocrc::sdk
