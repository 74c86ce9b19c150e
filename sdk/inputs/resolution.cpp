#include "sdk/inputs/resolution.h"

#include <allheaders.h>

#include <algorithm>
#include <cmath>

#include "sdk/inputs/integers.h"
#include "sdk/inputs/metadata.h"
#include "sdk/inputs/orientation.h"
#include "sdk/inputs/tiff.h"

namespace ocrc::sdk {
namespace {

using namespace std::string_view_literals;

constexpr double kMetresPerInch = 0.0254;
constexpr double kLeastDpi = 10;  // below it, a writer meant a ratio or nothing

// Whole pixels a metre cannot state 300 dpi exactly, so the nearest whole dpi is what was meant.
Resolution from_pixels_per_metre(uint32_t x, uint32_t y) {
  return {std::round(x * kMetresPerInch), std::round(y * kMetresPerInch)};
}

Resolution in_header(std::string_view content, int format, uint64_t tiff_directory) {
  if (L_FORMAT_IS_TIFF(format)) return tiff_page_resolution(content, tiff_directory);
  if (format == IFF_BMP) {
    return from_pixels_per_metre(little_endian_at(content, 38, 4),
                                 little_endian_at(content, 42, 4));
  }
  if (format == IFF_PNG) {
    const std::string_view sizes = png_chunk(content, "pHYs");
    const bool in_metres = big_endian_at(sizes, 8, 1) == 1;
    if (in_metres)
      return from_pixels_per_metre(big_endian_at(sizes, 0, 4), big_endian_at(sizes, 4, 4));
  }
  if (format == IFF_JFIF_JPEG && content.substr(6, 5) == "JFIF\0"sv) {
    // JFIF numbers its units one below EXIF.
    const double scale = units_per_inch(static_cast<int>(big_endian_at(content, 13, 1)) + 1);
    return {big_endian_at(content, 14, 2) * scale, big_endian_at(content, 16, 2) * scale};
  }
  return {};
}

bool is_stated(Resolution dpi) { return std::min(dpi.x, dpi.y) >= kLeastDpi; }

}  // namespace

std::optional<Resolution> stated_resolution(std::string_view content, int format,
                                            uint64_t tiff_directory, const Exif& exif) {
  Resolution dpi = in_header(content, format, tiff_directory);
  if (!is_stated(dpi)) dpi = exif.resolution;
  if (swaps_axes(exif.orientation)) std::swap(dpi.x, dpi.y);
  return is_stated(dpi) ? std::optional(dpi) : std::nullopt;
}

}  // namespace ocrc::sdk
