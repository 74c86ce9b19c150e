#include "sdk/inputs/metadata.h"

#include <allheaders.h>
#include <libexif/exif-data.h>

#include <memory>
#include <string>

#include "sdk/inputs/chunks.h"

namespace ocrc::sdk {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifSignature = "Exif\0\0"sv;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// Takes a JPEG file, or EXIF data with its signature.
Exif parse_exif(std::string_view content) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(),
                                                                   exif_data_unref);
  if (!exif) throw std::bad_alloc();
  // Or it makes up the tags that are missing, such as a resolution of 72 dpi.
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(exif.get(), bytes_of(content), static_cast<unsigned>(content.size()));
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  const auto find = [&](ExifTag tag, ExifFormat format) -> const unsigned char* {
    const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    const bool usable =
        entry != nullptr && entry->format == format && entry->size >= exif_format_get_size(format);
    return usable ? entry->data : nullptr;
  };
  const auto code = [&](ExifTag tag, int otherwise) {
    const unsigned char* value = find(tag, EXIF_FORMAT_SHORT);
    return value == nullptr ? otherwise : exif_get_short(value, order);
  };
  const auto dpi = [&](ExifTag tag) {
    const unsigned char* value = find(tag, EXIF_FORMAT_RATIONAL);
    const ExifRational ratio = value == nullptr ? ExifRational{} : exif_get_rational(value, order);
    const double scale = units_per_inch(code(EXIF_TAG_RESOLUTION_UNIT, 2));
    return ratio.denominator == 0 ? 0 : scale * ratio.numerator / ratio.denominator;
  };
  const int orientation = code(EXIF_TAG_ORIENTATION, 1);  // some cameras write 0 for unknown
  return {orientation >= 1 && orientation <= 8 ? orientation : 1,
          {dpi(EXIF_TAG_X_RESOLUTION), dpi(EXIF_TAG_Y_RESOLUTION)}};
}

std::string_view find_chunk(std::string_view content, const ChunkLayout& layout,
                            std::string_view name) {
  for (ChunkReader chunks(content, layout); const auto chunk = chunks.next();) {
    if (chunk->name == name) return chunk->body;
  }
  return {};
}

Exif parse_exif_chunk(std::string_view chunk) {
  if (chunk.starts_with(kExifSignature)) return parse_exif(chunk);
  return parse_exif(std::string(kExifSignature).append(chunk));
}

}  // namespace

Exif read_exif(std::string_view content, int format) {
  if (format == IFF_JFIF_JPEG) return parse_exif(content);
  if (format == IFF_PNG) return parse_exif_chunk(png_chunk(content, "eXIf"));
  if (format == IFF_WEBP) return parse_exif_chunk(find_chunk(content, kWebPChunks, "EXIF"));
  return {};
}

std::string_view png_chunk(std::string_view content, std::string_view name) {
  return find_chunk(content, kPngChunks, name);
}

}  // namespace ocrc::sdk
