#include "tools/pictures/resolution.h"

#include <allheaders.h>

#include <algorithm>
#include <cmath>

#include "tools/pictures/metadata.h"
#include "tools/pictures/orientation.h"
#include "tools/pictures/tiff.h"

namespace ocrc::tools {
namespace {

using namespace std::string_view_literals;

constexpr double kMetresPerInch = 0.0254;
constexpr double kLeastDpi = 10;  // below it, a writer meant a ratio or nothing

// The integer of `size` bytes at an offset, or 0 past the end.
double number_at(std::string_view bytes, size_t at, size_t size, bool big_endian) {
  if (at + size > bytes.size()) return 0;
  double number = 0;
  for (size_t i = 0; i < size; ++i) {
    number = 256 * number + static_cast<uint8_t>(bytes[big_endian ? at + i : at + size - 1 - i]);
  }
  return number;
}

// Whole pixels a metre cannot state 300 dpi exactly, so the nearest whole dpi is what was meant.
Resolution from_pixels_per_metre(std::string_view pair, size_t at, bool big_endian) {
  return {std::round(number_at(pair, at, 4, big_endian) * kMetresPerInch),
          std::round(number_at(pair, at + 4, 4, big_endian) * kMetresPerInch)};
}

Resolution in_header(std::string_view content, int format, int page) {
  if (L_FORMAT_IS_TIFF(format)) return tiff_page_resolution(content, page);
  if (format == IFF_BMP) return from_pixels_per_metre(content, 38, false);
  if (format == IFF_PNG) {
    const std::string_view sizes = png_chunk(content, "pHYs");
    if (number_at(sizes, 8, 1, true) == 1) return from_pixels_per_metre(sizes, 0, true);
  }
  if (format == IFF_JFIF_JPEG && content.substr(6, 5) == "JFIF\0"sv) {
    const double scale = units_per_inch(static_cast<int>(number_at(content, 13, 1, true)) + 1);
    return {number_at(content, 14, 2, true) * scale, number_at(content, 16, 2, true) * scale};
  }
  return {};
}

bool is_stated(Resolution dpi) { return std::min(dpi.x, dpi.y) >= kLeastDpi; }

}  // namespace

std::optional<Resolution> stated_resolution(std::string_view content, int format, int page) {
  const Exif exif = read_exif(content, format);
  Resolution dpi = in_header(content, format, page);
  if (!is_stated(dpi)) dpi = exif.resolution;
  if (swaps_axes(exif.orientation)) std::swap(dpi.x, dpi.y);
  return is_stated(dpi) ? std::optional(dpi) : std::nullopt;
}

}  // namespace ocrc::tools
