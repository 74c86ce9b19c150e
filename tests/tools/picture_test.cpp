#include "tools/pictures/picture.h"

#include <catch2/catch_test_macros.hpp>

#include "tests/tools/scratch.h"

// tests/e2e/test_pictures.py reads text from each format. These check the bytes that go to the GPU.

namespace ocrc::tools {
namespace {

Picture decode(const std::string& content) {
  const Scratch scratch;
  return PictureFile(scratch.write("picture", content)).decode(0);
}

std::string_view bytes(const Picture& picture, size_t at, size_t count) {
  return as_chars({picture.image().pixels + at, count});
}

}  // namespace

TEST_CASE("a picture without colour takes one byte a pixel, however it is stored") {
  for (const char* content :
       {"P5\n5 2\n255\nabcdefghij", "P6\n5 2\n255\naaabbbcccdddeeefffggghhhiiijjj"}) {
    const Picture picture = decode(content);
    CHECK(picture.image().format == OCRC_PIXELS_GREY8);
    CHECK(bytes(picture, 0, 5) == "abcde");
    CHECK(bytes(picture, picture.image().stride, 5) == "fghij");
  }
}

TEST_CASE("colour comes in the order that its format names") {
  const Picture picture = decode("P6\n2 1\n255\nrgbRGB");
  CHECK(picture.image().format == OCRC_PIXELS_RGBA8);
  CHECK(bytes(picture, 0, 3) == "rgb");
  CHECK(bytes(picture, 4, 3) == "RGB");
}

}  // namespace ocrc::tools
