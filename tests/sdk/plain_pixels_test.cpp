// The short ways to decode what scanners write give the pixels of the general way.
#include <leptonica/allheaders.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstdlib>
#include <random>
#include <vector>

#include "sdk/inputs/grey_png.h"
#include "sdk/inputs/interleaved.h"
#include "sdk/inputs/jpeg.h"
#include "sdk/inputs/png_filters.h"
#include "sdk/outputs/png_encoder.h"

namespace ocrc::sdk {
namespace {

// As PNG's specification defines it.
int guess(int filter, int left, int above, int corner) {
  int nearest = left;
  const int aim = left + above - corner;
  for (const int other : {above, corner}) {
    if (std::abs(aim - other) < std::abs(aim - nearest)) nearest = other;
  }
  const int guesses[] = {0, left, above, (left + above) / 2, nearest};
  return guesses[filter];
}

}  // namespace

TEST_CASE("PNG's filters are undone, in any mixture and at any size") {
  const int width = GENERATE(1, 15, 16, 17, 100);
  const int height = GENERATE(1, 16, 17, 70);
  const int levels = GENERATE(4, 256);  // few make ties
  std::mt19937 random(width * height);
  const size_t stride = width + 1;
  std::vector<uint8_t> plain(stride * height);
  for (size_t i = 0; i < plain.size(); ++i) plain[i] = random() % (i % stride == 0 ? 5 : levels);
  const auto at = [&](int x, int y) { return x < 0 || y < 0 ? 0 : plain[y * stride + 1 + x]; };
  std::vector<uint8_t> rows = plain;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      rows[y * stride + 1 + x] -=
          guess(rows[y * stride], at(x - 1, y), at(x, y - 1), at(x - 1, y - 1));
    }
  }
  REQUIRE(undo_png_filters(rows.data(), width, height));
  CHECK((rows == plain));
  rows[(height - 1) * stride] = 5;
  CHECK_FALSE(undo_png_filters(rows.data(), width, height));
}

TEST_CASE("a JPEG's planes hold its colours, at any size") {
  const int width = GENERATE(1, 16, 33);
  const int height = GENERATE(1, 17, 64);
  const PixPointer drawn = own(pixCreate(width, height, 32));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) pixSetRGBPixel(drawn.get(), x, y, 20 + 2 * x, 220 - 2 * y, 90);
  }
  uint8_t* bytes = nullptr;
  size_t size = 0;
  REQUIRE(pixWriteMemJpeg(&bytes, &size, drawn.get(), 98, GENERATE(0, 1)) == 0);
  const std::string file(reinterpret_cast<const char*>(bytes), size);
  lept_free(bytes);

  const std::optional<PlainPixels> planes = decode_plain_jpeg(file);
  REQUIRE(planes);
  CHECK(planes->image.format == OCRC_PIXELS_I420);
  const Interleaved interleaved(planes->image);
  const ocrc_image& rgba = interleaved.image();
  int worst = 0;
  for (int y = 0; y < height; ++y) {
    const uint8_t* pixel = rgba.pixels + size_t{rgba.stride} * y;
    for (int x = 0; x < width; ++x, pixel += 4) {
      worst = std::max({worst, std::abs(pixel[0] - (20 + 2 * x)),
                        std::abs(pixel[1] - (220 - 2 * y)), std::abs(pixel[2] - 90)});
    }
  }
  CHECK(worst <= 5);
  CHECK_FALSE(decode_plain_jpeg(file.substr(0, file.size() - 6)));
}

TEST_CASE("a grey PNG gives its pixels, and a damaged one is left to libpng") {
  const PlainPixels drawn(301, 200, OCRC_PIXELS_GREY8, 301);
  std::generate_n(drawn.row(0), drawn.image.pixels_size, std::mt19937(1));
  std::string file = encode_png(drawn.image);
  const std::optional<PlainPixels> decoded = decode_grey_png(file);
  REQUIRE(decoded);
  for (size_t y = 0; y < 200; ++y) {
    REQUIRE(std::equal(drawn.row(y), drawn.row(y + 1),
                       decoded->image.pixels + y * decoded->image.stride));
  }
  CHECK_FALSE(decode_grey_png(file.substr(0, file.size() / 2)));
  ++file[file.size() / 2];
  CHECK_FALSE(decode_grey_png(file));
}

TEST_CASE("a page's memory goes to the next page of about its size") {
  constexpr size_t kSize = 3 << 20;
  take_pixel_buffer(kSize)[kSize - 1] = 77;
  const PixelBuffer next = take_pixel_buffer(kSize + 1000);
  CHECK(next[kSize - 1] == 77);
  CHECK(take_pixel_buffer(kSize).get() != next.get());
}

}  // namespace ocrc::sdk
