#include "tools/pictures/orientation.h"

#include <allheaders.h>
#include <libexif/exif-data.h>

#include <cstdint>
#include <string>

namespace ocrc::tools {
namespace {

using namespace std::string_view_literals;

constexpr int kUpright = 1;
constexpr std::string_view kExifSignature = "Exif\0\0"sv;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// Takes a JPEG file, or EXIF data with its signature.
int orientation_in(std::string_view content) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(),
                                                                   exif_data_unref);
  if (!exif) throw std::bad_alloc();
  exif_data_load_data(exif.get(), bytes_of(content), static_cast<unsigned>(content.size()));
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return kUpright;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

// PNG and WebP are both a run of chunks, each with an 8-byte head: a name and a size.
struct ChunkLayout {
  size_t first_chunk;
  size_t name_at;
  size_t size_at;
  ExifByteOrder byte_order;
  size_t tail_bytes;
  size_t alignment;
  std::string_view exif_name;
};

constexpr ChunkLayout kPngChunks{8, 4, 0, EXIF_BYTE_ORDER_MOTOROLA, 4, 1, "eXIf"};
constexpr ChunkLayout kWebPChunks{12, 0, 4, EXIF_BYTE_ORDER_INTEL, 0, 2, "EXIF"};

int orientation_in_chunks(std::string_view content, const ChunkLayout& layout) {
  constexpr size_t kHeadBytes = 8;
  for (size_t at = layout.first_chunk; at + kHeadBytes <= content.size();) {
    const size_t size = exif_get_long(bytes_of(content) + at + layout.size_at, layout.byte_order);
    if (content.substr(at + layout.name_at, 4) == layout.exif_name) {
      std::string exif(content.substr(at + kHeadBytes, size));
      if (!exif.starts_with(kExifSignature)) exif.insert(0, kExifSignature);
      return orientation_in(exif);
    }
    at += kHeadBytes + size + size % layout.alignment + layout.tail_bytes;
  }
  return kUpright;
}

}  // namespace

int exif_orientation(std::string_view content, int format) {
  if (format == IFF_JFIF_JPEG) return orientation_in(content);
  if (format == IFF_PNG) return orientation_in_chunks(content, kPngChunks);
  if (format == IFF_WEBP) return orientation_in_chunks(content, kWebPChunks);
  return kUpright;
}

PixPointer turn_upright(PixPointer pix, int orientation) {
  // By orientation: clockwise quarter turns, and then whether to swap left and right.
  constexpr int kTurns[] = {0, 0, 0, 2, 2, 1, 1, 3, 3};
  constexpr bool kMirrored[] = {false, false, true, false, true, true, false, true, false};
  if (orientation < 2 || orientation > 8) return pix;
  if (kTurns[orientation] != 0) pix = own(pixRotateOrth(pix.get(), kTurns[orientation]));
  if (kMirrored[orientation]) pixFlipLR(pix.get(), pix.get());
  return pix;
}

}  // namespace ocrc::tools
