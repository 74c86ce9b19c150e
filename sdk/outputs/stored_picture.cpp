#include "sdk/outputs/stored_picture.h"

#include <allheaders.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "sdk/inputs/metadata.h"
#include "sdk/outputs/jpeg_segments.h"
#include "sdk/outputs/png_chunks.h"
#include "sdk/outputs/png_encoder.h"

namespace ocrc::sdk {
namespace {

// 0 unless this is a JPEG of a kind that every reader decodes.
int plain_jpeg_channels(std::string_view content) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  void* jpeg = owner.get();
  const auto* bytes = reinterpret_cast<const uint8_t*>(content.data());
  if (jpeg == nullptr || tj3DecompressHeader(jpeg, bytes, content.size()) != 0 ||
      tj3Get(jpeg, TJPARAM_PRECISION) != 8 || tj3Get(jpeg, TJPARAM_ARITHMETIC) != 0 ||
      tj3Get(jpeg, TJPARAM_LOSSLESS) != 0) {
    return 0;
  }
  const int space = tj3Get(jpeg, TJPARAM_COLORSPACE);
  if (space == TJCS_GRAY) return 1;
  if (space == TJCS_YCbCr) return 3;
  // Adobe's marker says how to take the others.
  if (content.find(std::string_view("\xFF\xEE\0\x0E"
                                    "Adobe",
                                    9)) == std::string_view::npos)
    return 0;
  return space == TJCS_RGB ? 3 : 4;
}

// Opaque and in plain rows: what a PDF image can hold as it is.
bool is_plain_png(std::string_view content) {
  if (!content.starts_with(PngChunks::kSignature)) return false;
  const PngChunks png(content);
  return png.complete && png.bits <= 8 && !png.transparent && !png.interlaced;
}

// Text, times and EXIF go, and whatever follows the picture.
std::string png_without_metadata(std::string_view content) {
  constexpr std::string_view kKept[] = {"IHDR", "PLTE", "IDAT", "IEND", "gAMA",
                                        "cHRM", "sRGB", "iCCP", "sBIT", "pHYs"};
  constexpr size_t kHeadBytes = 8;
  std::string file(PngChunks::kSignature);
  for (ChunkReader chunks(content, kPngChunks); const auto chunk = chunks.next();) {
    if (std::ranges::count(kKept, chunk->name) == 0) continue;
    file.append(chunk->body.data() - kHeadBytes,
                kHeadBytes + chunk->body.size() + kPngChunks.tail_bytes);
    if (chunk->name == "IEND") break;
  }
  return file;
}

}  // namespace

StoredPicture store_picture(std::string_view file_content, const ocrc_image& pixels) {
  if (file_content.starts_with("\xFF\xD8")) {
    std::string jpeg = without_metadata(file_content);
    if (const int channels = plain_jpeg_channels(jpeg)) {
      return {Encoding::kJpeg, std::move(jpeg), channels,
              read_exif(file_content, IFF_JFIF_JPEG).orientation};
    }
  } else if (is_plain_png(file_content)) {
    return {Encoding::kPng, png_without_metadata(file_content), 0,
            read_exif(file_content, IFF_PNG).orientation};
  }
  return {Encoding::kPng, encode_png(pixels)};
}

}  // namespace ocrc::sdk
