#include "sdk/inputs/tiff.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "sdk/inputs/metadata.h"
#include "sdk/inputs/orientation.h"
#include "sdk/inputs/pixels.h"
#include "sdk/inputs/tiff_page.h"

namespace ocrc::sdk {
namespace {

bool is_on_its_side(const TiffPage& tiff) {
  return swaps_axes(tiff.field<uint16_t>(TIFFTAG_ORIENTATION));
}

// A standard fax has 204 by 98 dpi. Viewers show each row twice, and squashed text reads badly.
int row_repeats(const TiffPage& tiff) {
  const float ratio =
      tiff.field<float>(TIFFTAG_XRESOLUTION) / tiff.field<float>(TIFFTAG_YRESOLUTION);
  return std::round(ratio) == 2 ? 2 : 1;
}

// Grey, or black and white, in strips. Other pages would take four bytes a pixel.
bool is_plain_grey(const TiffPage& tiff) {
  const auto bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  return tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 1 && TIFFIsTiled(tiff.get()) == 0 &&
         tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK &&
         tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
         std::has_single_bit(bits) && bits <= 16;
}

// TIFF requires the tag. Without it, only a fax's black is taken to be 1.
bool white_is_zero(const TiffPage& tiff) {
  uint16_t meaning = 0;
  if (TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &meaning) != 0) {
    return meaning == PHOTOMETRIC_MINISWHITE;
  }
  const auto compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION);
  return compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
}

PixPointer decode_grey(const TiffPage& tiff, int width, int height) {
  const int bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  PixPointer pix = own(pixCreate(width, height, bits));
  if (TIFFScanlineSize64(tiff.get()) > uint64_t{4} * pixGetWpl(pix.get())) return nullptr;
  for (int y = 0; y < height; ++y) {
    if (TIFFReadScanline(tiff.get(), row_bytes(pix.get(), y), y) < 0) return nullptr;
  }
  bits == 16 ? pixEndianTwoByteSwap(pix.get()) : pixEndianByteSwap(pix.get());
  // First, so that 12 bits in 16 are inverted as 12.
  if (bits == 16) pix = to_opaque_8_bit(std::move(pix));
  // To Leptonica, white is zero only at one bit.
  if (white_is_zero(tiff) != (bits == 1)) pixInvert(pix.get(), pix.get());
  return pix;
}

PixPointer decode_colour(const TiffPage& tiff, int width, int height) {
  // libtiff mirrors but never turns, so ask for the rows as they are stored.
  const int orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION);
  PixPointer pix = own(pixCreate(width, height, 32));
  if (TIFFReadRGBAImageOriented(tiff.get(), width, height, pixGetData(pix.get()), orientation,
                                /*stop on error*/ 1) == 0) {
    return nullptr;
  }
  pixEndianByteSwap(pix.get());
  pixSetSpp(pix.get(), 4);
  return pix;
}

PixPointer decode_upright(const TiffPage& tiff) {
  const auto width = static_cast<int>(tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH));
  const auto height = static_cast<int>(tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH));
  PixPointer pix = (is_plain_grey(tiff) ? decode_grey : decode_colour)(tiff, width, height);
  return pix ? turn_upright(std::move(pix), tiff.field<uint16_t>(TIFFTAG_ORIENTATION)) : nullptr;
}

// The eight pixels of each byte, where a set bit is white.
constexpr auto kBitsAsGrey = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t bit = 0; bit < 8; ++bit) table[byte][bit] = (byte << bit & 0x80) != 0 ? 255 : 0;
  }
  return table;
}();

struct Directory {
  uint64_t offset = 0;
  uint64_t pixels = 0;
  uint32_t kind = 0;  // FILETYPE_ flags
};

std::vector<Directory> all_directories(const TiffPage& cursor) {
  TIFF* tiff = cursor.get();
  std::vector<Directory> directories(std::max<tdir_t>(1, TIFFNumberOfDirectories(tiff)));
  for (tdir_t page = 0; page < directories.size(); ++page) {
    if (TIFFSetDirectory(tiff, page) == 0) continue;
    directories[page] = {TIFFCurrentDirOffset(tiff),
                         uint64_t{cursor.field<uint32_t>(TIFFTAG_IMAGEWIDTH)} *
                             cursor.field<uint32_t>(TIFFTAG_IMAGELENGTH),
                         cursor.field<uint32_t>(TIFFTAG_SUBFILETYPE)};
  }
  if (directories.back().offset != 0 && TIFFLastDirectory(tiff) == 0) directories.emplace_back();
  return directories;
}

}  // namespace

std::vector<uint64_t> tiff_directories(std::string_view content) {
  const TiffPage cursor(content);
  if (cursor.get() == nullptr) return {0};
  const std::vector<Directory> directories = all_directories(cursor);
  uint64_t largest_page = 0;
  for (const Directory& directory : directories) {
    if ((directory.kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
      largest_page = std::max(largest_page, directory.pixels);
    }
  }
  std::vector<uint64_t> pages;
  for (const auto& [offset, pixels, kind] : directories) {
    // Some programs mark whole pages as reduced, so a thumbnail must also be smaller than a page.
    const bool is_thumbnail = (kind & FILETYPE_REDUCEDIMAGE) != 0 && 2 * pixels <= largest_page;
    const bool is_mask = (kind & FILETYPE_MASK) != 0 && largest_page > 0;
    if (!is_thumbnail && !is_mask) pages.push_back(offset);
  }
  return pages;
}

bool is_camera_raw(std::string_view content) {
  const TiffPage first(content);
  uint16_t count = 0;
  const uint64_t* offsets = nullptr;
  return first.get() != nullptr &&
         (first.field<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0 &&
         TIFFGetField(first.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0;
}

std::pair<int64_t, int64_t> tiff_page_size(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  return {tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
          int64_t{row_repeats(tiff)} * tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH)};
}

Resolution tiff_page_resolution(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  const double scale = units_per_inch(tiff.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT));
  const double x = scale * tiff.field<float>(TIFFTAG_XRESOLUTION);
  const double y = scale * row_repeats(tiff) * tiff.field<float>(TIFFTAG_YRESOLUTION);
  return is_on_its_side(tiff) ? Resolution{y, x} : Resolution{x, y};
}

PixPointer decode_tiff_page(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  PixPointer pix = tiff.get() == nullptr ? nullptr : decode_upright(tiff);
  if (!pix || row_repeats(tiff) == 1) return pix;
  const auto repeats = static_cast<float>(row_repeats(tiff));
  return own(is_on_its_side(tiff) ? pixScaleBySampling(pix.get(), repeats, 1)
                                  : pixScaleBySampling(pix.get(), 1, repeats));
}

std::optional<PlainPixels> decode_plain_tiff_page(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  if (tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE) != 1 || !is_plain_grey(tiff) ||
      tiff.field<uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT || row_repeats(tiff) != 1) {
    return std::nullopt;
  }
  const auto height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH);
  std::vector<uint8_t> packed(TIFFScanlineSize64(tiff.get()));
  const size_t stride = 8 * packed.size();
  PlainPixels pixels(tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH), height, OCRC_PIXELS_GREY8, stride);
  const uint8_t inversion = white_is_zero(tiff) ? 0xFF : 0;
  for (uint32_t y = 0; y < height; ++y) {
    if (TIFFReadScanline(tiff.get(), packed.data(), y) < 0) return std::nullopt;
    for (uint8_t* next = pixels.row(y); const uint8_t byte : packed) {
      std::memcpy(std::exchange(next, next + 8), kBitsAsGrey[byte ^ inversion].data(), 8);
    }
  }
  return pixels;
}

}  // namespace ocrc::sdk
