#include "sdk/inputs/pdf_scan.h"

#include <allheaders.h>
#include <tiff.h>
#define ZLIB_CONST
#include <zlib.h>

#include "sdk/inputs/grey_png.h"
#include "sdk/inputs/jpeg.h"
#include "sdk/inputs/orientation.h"
#include "sdk/inputs/pixels.h"
#include "sdk/inputs/png.h"
#include "sdk/inputs/tiff.h"

namespace ocrc::sdk {
namespace {

void append_big_endian(std::string& bytes, uint32_t value, int size = 4) {
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
}

// A PDF's predicted rows are a PNG's.
std::string as_png(const ScanFacts& scan, std::string_view stream) {
  std::string png = "\x89PNG\r\n\x1A\n";
  const auto add_chunk = [&](const char* type, std::string_view content) {
    append_big_endian(png, content.size());
    const size_t start = png.size();
    png.append(type).append(content);
    append_big_endian(png,
                      crc32_z(0, reinterpret_cast<const Bytef*>(&png[start]), png.size() - start));
  };
  std::string header;
  append_big_endian(header, scan.width);
  append_big_endian(header, scan.height);
  header += {static_cast<char>(scan.bits), static_cast<char>(scan.channels == 3 ? 2 : 0), 0, 0, 0};
  add_chunk("IHDR", header);
  add_chunk("IDAT", stream);
  add_chunk("IEND", "");
  return png;
}

constexpr uint32_t kTiffDirectory = 8;

std::string as_tiff(const ScanFacts& scan, std::string_view stream) {
  constexpr uint32_t kFieldCount = 7;
  const std::pair<uint32_t, uint32_t> fields[kFieldCount] = {
      {TIFFTAG_IMAGEWIDTH, scan.width},
      {TIFFTAG_IMAGELENGTH, scan.height},
      {TIFFTAG_BITSPERSAMPLE, 1},
      {TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4},
      {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE},
      {TIFFTAG_STRIPOFFSETS, kTiffDirectory + 2 + 12 * kFieldCount + 4},
      {TIFFTAG_STRIPBYTECOUNTS, stream.size()}};
  std::string tiff = "MM";
  append_big_endian(tiff, TIFF_VERSION_CLASSIC, 2);
  append_big_endian(tiff, kTiffDirectory);
  append_big_endian(tiff, kFieldCount, 2);
  for (const auto& [tag, value] : fields) {
    append_big_endian(tiff, tag << 16 | TIFF_LONG);
    append_big_endian(tiff, 1);
    append_big_endian(tiff, value);
  }
  append_big_endian(tiff, 0);
  return tiff.append(stream);
}

PixPointer inflate_rows(const ScanFacts& scan, std::string_view stream) {
  PixPointer pix = own(pixCreate(scan.width, scan.height, scan.channels == 3 ? 32 : scan.bits));
  z_stream inflater{.next_in = reinterpret_cast<const Bytef*>(stream.data()),
                    .avail_in = static_cast<uInt>(stream.size())};
  if (inflateInit(&inflater) != Z_OK) throw std::bad_alloc();
  for (int y = 0; y < scan.height && inflater.avail_out == 0; ++y) {
    uint8_t* row = inflater.next_out = row_bytes(pix.get(), y);
    inflater.avail_out = (scan.width * scan.channels * scan.bits + 7) / 8;
    inflate(&inflater, Z_SYNC_FLUSH);
    for (ptrdiff_t x = scan.width - 1; scan.channels == 3 && x > 0; --x) {
      std::memmove(row + 4 * x, row + 3 * x, 3);
    }
  }
  const bool is_whole = inflater.avail_out == 0;
  inflateEnd(&inflater);
  if (!is_whole) return nullptr;
  pixEndianByteSwap(pix.get());
  // In Leptonica's pictures of one bit, zero is white.
  if (scan.bits == 1) pixInvert(pix.get(), pix.get());
  return pix;
}

}  // namespace

std::optional<PlainPixels> decode_plain_scan(const ScanFacts& scan, std::string_view stream,
                                             const PageSize& page) {
  if (scan.orientation != 1 || scan.is_inverted || scan.left != 0 || scan.top != 0 ||
      scan.width != page.width || scan.height != page.height) {
    return std::nullopt;
  }
  switch (scan.encoding) {
    case ScanEncoding::kJpeg:
      return decode_plain_jpeg(stream);
    case ScanEncoding::kPngRows:
      return decode_grey_png(as_png(scan, stream));
    case ScanEncoding::kFax:
      return decode_plain_tiff_page(as_tiff(scan, stream), kTiffDirectory);
    default:
      return std::nullopt;
  }
}

PixPointer decode_scan(const ScanFacts& scan, std::string_view stream) {
  switch (scan.encoding) {
    case ScanEncoding::kJpeg:
      return decode_jpeg(stream);
    case ScanEncoding::kPngRows:
      return decode_png(as_png(scan, stream));
    case ScanEncoding::kFax:
      return decode_tiff_page(as_tiff(scan, stream), kTiffDirectory);
    default:
      return inflate_rows(scan, stream);
  }
}

PixPointer scan_on_page(PixPointer pix, const ScanFacts& scan, const PageSize& page) {
  pix = turn_upright(to_opaque_8_bit(std::move(pix)), scan.orientation);
  if (scan.is_inverted) pixInvert(pix.get(), pix.get());
  const int width = pixGetWidth(pix.get());
  const int height = pixGetHeight(pix.get());
  if (scan.left == 0 && scan.top == 0 && width == page.width && height == page.height) return pix;
  PixPointer paper = own(pixCreateNoInit(page.width, page.height, pixGetDepth(pix.get())));
  pixSetAll(paper.get());
  pixRasterop(paper.get(), scan.left, scan.top, width, height, PIX_SRC, pix.get(), 0, 0);
  return paper;
}

}  // namespace ocrc::sdk
