#include "sdk/outputs/png_encoder.h"

#include <png.h>

#include <bit>
#include <new>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sdk/inputs/interleaved.h"

namespace ocrc::sdk {
namespace {

constexpr int kCompressionLevel = 4;  // the higher ones take twice as long, for a few per cent

struct Indexed {
  std::vector<png_color> palette;
  std::vector<uint8_t> pixels;
};

// Nothing if the picture has too many colours to gain from a palette.
template <size_t kPixelBytes>
std::optional<Indexed> index_colours(const ocrc_image& image, size_t max_colours) {
  Indexed indexed;
  indexed.pixels.reserve(size_t{image.width} * image.height);
  std::unordered_map<uint32_t, uint8_t> indices;
  uint32_t last_key = ~0U;
  uint8_t index = 0;
  for (size_t y = 0; y < image.height; ++y) {
    const uint8_t* pixel = image.pixels + y * image.stride;
    for (size_t x = 0; x < image.width; ++x, pixel += kPixelBytes) {
      constexpr size_t kStep = kPixelBytes == 1 ? 0 : 1;
      const png_color colour{pixel[0], pixel[kStep], pixel[2 * kStep]};
      if (const uint32_t key = colour.red << 16 | colour.green << 8 | colour.blue;
          key != last_key) {
        const auto [entry, added] = indices.try_emplace(key, indices.size());
        if (added) indexed.palette.push_back(colour);
        if (indexed.palette.size() > max_colours) return std::nullopt;
        last_key = key;
        index = entry->second;
      }
      indexed.pixels.push_back(index);
    }
  }
  return indexed;
}

struct PngWriter {
  // With valid arguments, only memory can fail.
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char*) { throw std::bad_alloc(); },
      nullptr);
  png_infop info = png_create_info_struct(png);

  ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

void append_to_string(png_structp png, png_bytep bytes, size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
}

}  // namespace

std::string encode_png(const ocrc_image& decoded) {
  const Interleaved interleaved(decoded);
  const ocrc_image& image = interleaved.image();
  const bool grey = image.format == OCRC_PIXELS_GREY8;
  const auto indexed = grey ? index_colours<1>(image, 16) : index_colours<4>(image, 256);
  int type = grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB;
  unsigned bits = 8;
  if (indexed) {
    type = PNG_COLOR_TYPE_PALETTE;
    bits = std::bit_ceil<unsigned>(std::bit_width(indexed->palette.size() - 1));
  }

  std::string file;
  const PngWriter writer;
  const auto [png, info] = std::pair(writer.png, writer.info);
  if (info == nullptr) throw std::bad_alloc();
  png_set_write_fn(png, &file, append_to_string, [](png_structp) {});
  png_set_compression_level(png, kCompressionLevel);
  png_set_filter(png, 0, indexed ? PNG_FILTER_NONE : PNG_FILTER_NONE | PNG_FILTER_UP);
  png_set_IHDR(png, info, image.width, image.height, static_cast<int>(bits), type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (indexed) {
    png_set_PLTE(png, info, indexed->palette.data(), static_cast<int>(indexed->palette.size()));
  }
  png_write_info(png, info);
  png_set_packing(png);
  if (type == PNG_COLOR_TYPE_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (size_t y = 0; y < image.height; ++y) {
    png_write_row(png,
                  indexed ? &indexed->pixels[y * image.width] : image.pixels + y * image.stride);
  }
  png_write_end(png, nullptr);
  return file;
}

std::string png_of_part(const ocrc_image& image, const Quad& box, uint32_t turn) {
  constexpr float kBorder = 3;
  const Bounds exact = bounds_in(TextFrame(0), box);
  const auto [left, top, right, bottom] = Bounds{exact.left - kBorder, exact.top - kBorder,
                                                 exact.right + kBorder, exact.bottom + kBorder}
                                              .in_pixels(image.width - 1, image.height - 1);
  const ptrdiff_t across = image.format == OCRC_PIXELS_GREY8 ? 1 : 4;
  const ptrdiff_t down = image.stride;
  // Clockwise from the top left: each corner, and the step along the side that starts there.
  const ptrdiff_t corners[] = {top * down + left * across, top * down + right * across,
                               bottom * down + right * across, bottom * down + left * across};
  const ptrdiff_t steps[] = {across, down, -across, -down};
  const uint32_t first = turn / 90 % 4;
  ocrc_image part{.width = static_cast<uint32_t>(right - left + 1),
                  .height = static_cast<uint32_t>(bottom - top + 1),
                  .format = image.format};
  if (first % 2 == 1) std::swap(part.width, part.height);
  part.stride = part.width * across;
  std::vector<uint8_t> pixels(size_t{part.stride} * part.height);
  auto to = pixels.begin();
  for (ptrdiff_t y = 0; y < part.height; ++y) {
    const uint8_t* row = image.pixels + corners[first] + y * steps[(first + 1) % 4];
    for (ptrdiff_t x = 0; x < part.width; ++x) to = std::copy_n(row + x * steps[first], across, to);
  }
  part.pixels = pixels.data();
  return encode_png(part);
}

}  // namespace ocrc::sdk
