#include "sdk/outputs/stored_scan.h"

#include <allheaders.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "sdk/inputs/integers.h"
#include "sdk/inputs/pix.h"
#include "sdk/inputs/tiff_page.h"
#include "sdk/outputs/jpeg_segments.h"

namespace ocrc::sdk {
namespace {

using namespace std::string_view_literals;

std::string_view strip_of(const TiffPage& tiff, std::string_view content, uint32_t strip) {
  return content.substr(std::min<uint64_t>(TIFFGetStrileOffset(tiff.get(), strip), content.size()),
                        TIFFGetStrileByteCount(tiff.get(), strip));
}

StoredPicture shape_of(const TiffPage& tiff, Encoding encoding) {
  return {.encoding = encoding,
          .channels = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
          .orientation = std::clamp<int>(tiff.field<uint16_t>(TIFFTAG_ORIENTATION), 1, 8),
          .width = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
          .height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH)};
}

// PDF holds Group 4 in one piece.
std::optional<StoredPicture> whole_fax(const TiffPage& tiff, std::string_view content) {
  if (tiff.field<uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_CCITTFAX4 ||
      TIFFIsTiled(tiff.get()) != 0 || TIFFNumberOfStrips(tiff.get()) != 1) {
    return std::nullopt;
  }
  StoredPicture fax = shape_of(tiff, Encoding::kFax);
  fax.bytes = strip_of(tiff, content, 0);
  fax.inverted = tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK;
  if (tiff.field<uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB) {
    TIFFReverseBits(reinterpret_cast<uint8_t*>(fax.bytes.data()), std::ssize(fax.bytes));
  }
  return fax;
}

// For a fax in several strips, or of Group 3. Nothing is lost, and it is no larger.
std::optional<StoredPicture> fax_from_pixels(const ocrc_image& grey) {
  const PixPointer pix =
      own(pixCreate(static_cast<int>(grey.width), static_cast<int>(grey.height), 1));
  for (uint32_t y = 0; y < grey.height; ++y) {
    const uint8_t* from = grey.pixels + size_t{y} * grey.stride;
    uint8_t* to = row_bytes(pix.get(), static_cast<int>(y));
    for (uint32_t x = 0; x < grey.width; ++x) to[x / 8] |= (~from[x] & 0x80) >> x % 8;
  }
  pixEndianByteSwap(pix.get());
  uint8_t* bytes = nullptr;
  size_t size = 0;
  if (pixWriteMemTiff(&bytes, &size, pix.get(), IFF_TIFF_G4) != 0) return std::nullopt;
  const std::unique_ptr<uint8_t, decltype(&lept_free)> owner(bytes, lept_free);
  const std::string_view file(reinterpret_cast<const char*>(bytes), size);
  return whole_fax(TiffPage(file), file);
}

void set_two_bytes(std::string& bytes, size_t at, uint32_t value) {
  bytes.replace(at, 2, {static_cast<char>(value >> 8), static_cast<char>(value)});
}

// Each strip is a JPEG. If they are coded alike, they are the intervals of one JPEG between its
// restart markers.
std::optional<StoredPicture> joined_jpeg(const TiffPage& tiff, std::string_view content) {
  StoredPicture jpeg = shape_of(tiff, Encoding::kJpeg);
  const auto colours = tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  const bool is_colour = colours == PHOTOMETRIC_RGB || colours == PHOTOMETRIC_YCBCR;
  if (TIFFIsTiled(tiff.get()) != 0 || tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE) != 8 ||
      jpeg.channels != (is_colour ? 3 : 1) || (!is_colour && colours != PHOTOMETRIC_MINISBLACK) ||
      jpeg.height > UINT16_MAX) {
    return std::nullopt;
  }

  constexpr size_t kHeightAt = 1, kWidthAt = 3, kChannelsAt = 5, kSamplingAt = 7;
  const uint32_t strips = TIFFNumberOfStrips(tiff.get());
  std::vector<JpegSegment> head;
  std::string first_head, frame, coded;
  for (uint32_t strip = 0; strip < strips; ++strip) {
    head = jpeg_segments(strip_of(tiff, content, strip));
    std::erase_if(head, [](const JpegSegment& segment) { return segment.is_metadata(); });
    const auto count = [&](uint8_t marker) {
      return std::ranges::count(head, marker, &JpegSegment::marker);
    };
    const auto own_frame = std::ranges::find_if(head, [](const JpegSegment& segment) {
      return segment.marker == JpegSegment::kBaselineFrame ||
             segment.marker == JpegSegment::kExtendedFrame;
    });
    if (own_frame == head.end() || own_frame->body.size() <= kSamplingAt ||
        count(JpegSegment::kStartOfScan) != 1 || head.back().coded.empty() ||
        (strips > 1 && count(JpegSegment::kRestartInterval) != 0)) {
      return std::nullopt;
    }
    set_two_bytes(frame = own_frame->body, kHeightAt, jpeg.height);
    own_frame->body = frame;
    if (strip > 0)
      coded += {'\xFF', static_cast<char>(JpegSegment::kFirstRestart + (strip - 1) % 8)};
    coded += std::exchange(head.back().coded, {});
    if (strip == 0) first_head = jpeg_file(head);
    if (jpeg_file(head) != first_head) return std::nullopt;
  }
  if (head.empty() || big_endian_at(frame, kWidthAt, 2) != jpeg.width ||
      frame[kChannelsAt] != jpeg.channels) {
    return std::nullopt;
  }
  head.back().coded = coded;

  std::string interval(2, '\0');
  if (strips > 1) {
    const uint32_t sampling = is_colour ? big_endian_at(frame, kSamplingAt, 1) : 0x11;
    const uint32_t unit_width = 8 * std::max(1U, sampling >> 4);
    const uint32_t unit_height = 8 * std::max(1U, sampling & 0xF);
    const auto rows = tiff.field<uint32_t>(TIFFTAG_ROWSPERSTRIP);
    const uint32_t units = (jpeg.width + unit_width - 1) / unit_width * (rows / unit_height);
    if (rows % unit_height != 0 || units > UINT16_MAX) return std::nullopt;
    set_two_bytes(interval, 0, units);
    head.insert(head.end() - 1, {JpegSegment::kRestartInterval, interval});
  }
  // Adobe's marker says whether the colours are RGB, as the TIFF's own tag did.
  std::vector<JpegSegment> all{{JpegSegment::kAdobe, colours == PHOTOMETRIC_YCBCR
                                                         ? "Adobe\0\x64\0\0\0\0\1"sv
                                                         : "Adobe\0\x64\0\0\0\0\0"sv}};
  uint32_t size = 0;
  const char* tables = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_JPEGTABLES, &size, &tables) != 0) {
    for (const JpegSegment& table : jpeg_segments({tables, size})) {
      if (!table.is_metadata()) all.push_back(table);
    }
  }
  all.insert(all.end(), head.begin(), head.end());
  jpeg.bytes = jpeg_file(all);
  return jpeg;
}

// Only the boxes that hold the picture stay. One with alpha is not taken: readers differ on it.
std::optional<StoredPicture> plain_jpeg_2000(std::string_view content) {
  int channels = 0;
  readHeaderMemJp2k(reinterpret_cast<const uint8_t*>(content.data()), content.size(), nullptr,
                    nullptr, nullptr, &channels, nullptr);
  if (channels != 1 && channels != 3) return std::nullopt;
  StoredPicture picture{Encoding::kJpeg2000};
  constexpr size_t kHeadBytes = 8;
  while (content.size() >= kHeadBytes) {
    size_t size = big_endian_at(content, 0, 4);
    if (size == 1) size = big_endian_at(content, kHeadBytes + 4, 4);  // it has 64 bits
    const std::string_view box = content.substr(0, size < kHeadBytes ? content.size() : size);
    const std::string_view name = box.substr(4, 4);
    if (name == "jP  " || name == "ftyp" || name == "jp2h" || name == "jp2c") picture.bytes += box;
    if (name == "jp2c") return picture;
    content.remove_prefix(box.size());
  }
  return std::nullopt;
}

}  // namespace

std::optional<StoredPicture> store_scan(std::string_view file_content, uint64_t directory,
                                        const ocrc_image& pixels) {
  if (file_content.starts_with("\0\0\0\x0CjP  "sv)) return plain_jpeg_2000(file_content);
  if (directory == 0) return std::nullopt;
  const TiffPage tiff(file_content, directory);
  const auto compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_JPEG) return joined_jpeg(tiff, file_content);
  if (compression < COMPRESSION_CCITTRLE || compression > COMPRESSION_CCITTFAX4 ||
      tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK ||
      pixels.format != OCRC_PIXELS_GREY8) {
    return std::nullopt;
  }
  std::optional<StoredPicture> fax = whole_fax(tiff, file_content);
  return fax ? fax : fax_from_pixels(pixels);
}

}  // namespace ocrc::sdk
