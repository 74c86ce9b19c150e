#include "sdk/inputs/grey_png.h"

#include <libdeflate.h>

#include <algorithm>
#include <vector>

#include "sdk/inputs/chunks.h"
#include "sdk/inputs/png_filters.h"

namespace ocrc::sdk {
namespace {

using namespace std::string_view_literals;

// Bits, colour type, compression, filtering and interlacing.
constexpr std::string_view kPlainGrey = "\x08\0\0\0\0"sv;

bool is_intact(const Chunk& chunk) {
  const std::string_view summed(chunk.name.data(), chunk.name.size() + chunk.body.size());
  return libdeflate_crc32(0, summed.data(), summed.size()) ==
         big_endian_at({summed.end(), 4}, 0, 4);
}

bool inflate(const std::vector<std::string_view>& pieces, uint8_t* to, size_t size) {
  size_t total = 0;
  for (const std::string_view piece : pieces) total += piece.size();
  const PixelBuffer joined = take_pixel_buffer(total);
  for (uint8_t* next = joined.get(); const std::string_view piece : pieces) {
    next = std::copy_n(reinterpret_cast<const uint8_t*>(piece.data()), piece.size(), next);
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater && libdeflate_zlib_decompress(inflater.get(), joined.get(), total, to, size,
                                                nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

std::optional<PlainPixels> decode_grey_png(std::string_view content) {
  ChunkReader chunks(content, kPngChunks);
  const std::optional<Chunk> header = chunks.next();
  if (!header || header->name != "IHDR" || header->body.size() != 13 ||
      !header->body.ends_with(kPlainGrey) || !is_intact(*header)) {
    return std::nullopt;
  }
  std::vector<std::string_view> pieces;
  while (const std::optional<Chunk> chunk = chunks.next()) {
    if (chunk->name == "tRNS" || (chunk->name == "IDAT" && !is_intact(*chunk))) return std::nullopt;
    if (chunk->name == "IDAT") pieces.push_back(chunk->body);
  }

  const uint32_t width = big_endian_at(header->body, 0, 4);
  const uint32_t height = big_endian_at(header->body, 4, 4);
  const size_t stride = size_t{width} + 1;  // each row starts with the number of its filter
  PlainPixels pixels(width, height, OCRC_PIXELS_GREY8, stride);
  if (!inflate(pieces, pixels.row(0), stride * height) ||
      !undo_png_filters(pixels.row(0), width, height)) {
    return std::nullopt;
  }
  ++pixels.image.pixels;
  --pixels.image.pixels_size;
  return pixels;
}

}  // namespace ocrc::sdk
