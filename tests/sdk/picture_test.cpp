#include "sdk/inputs/picture.h"

#include <malloc.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <format>
#include <thread>

#include "tests/sdk/scratch.h"

// tests/e2e/test_pictures.py reads text from each format. These check the bytes that go to the GPU.

namespace ocrc::sdk {
namespace {

Picture decode(const std::string& content) {
  const Scratch scratch;
  return PictureFile(scratch.write("picture", content)).decode(0);
}

std::string_view bytes(const Picture& picture, size_t at, size_t count) {
  return as_chars({picture.image().pixels + at, count});
}

// Each page has these entries, and shows its own copy of a grey picture through this matrix. There
// is no index: PDFium makes one.
std::string pdf_of(std::string_view entries, std::string_view matrix, size_t width,
                   std::string_view pixels, int page_count = 1) {
  const auto stream = [](std::string_view keys, std::string_view data) {
    return std::format("<<{}/Length {}>>stream\n{}\nendstream", keys, data.size(), data);
  };
  std::string content = "%PDF-1.7\n";
  const auto add = [&](int number, const std::string& body) {
    content += std::format("{} 0 obj\n{}\nendobj\n", number, body);
  };
  const std::string picture = stream(
      std::format("/Subtype/Image/Width {}/Height {}/ColorSpace/DeviceGray/BitsPerComponent 8",
                  width, pixels.size() / width),
      pixels);
  std::string kids;
  for (int number = 4; number < 4 + 2 * page_count; number += 2) {
    add(number, std::format("<</Type/Page/Contents 3 0 R/Resources<</XObject<</P {} 0 R>>>>{}>>",
                            number + 1, entries));
    add(number + 1, picture);
    kids += std::format("{} 0 R ", number);
  }
  add(1, "<</Type/Catalog/Pages 2 0 R>>");
  add(2, std::format("<</Type/Pages/Count {}/Kids[{}]>>", page_count, kids));
  add(3, stream("", std::format("{} cm /P Do", matrix)));
  return content + "trailer<</Root 1 0 R>>\n%%EOF\n";
}

std::string chequers(size_t odd_width, size_t height) {
  std::string pixels(odd_width * height, 'a');
  for (size_t i = 1; i < pixels.size(); i += 2) pixels[i] = 'z';
  return pixels;
}

std::string all_bytes(const Picture& picture) {
  std::string all;
  const ocrc_image& image = picture.image();
  for (size_t y = 0; y < image.height; ++y) all += bytes(picture, y * image.stride, image.width);
  return all;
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

TEST_CASE("a stated resolution is given in the displayed frame") {
  using namespace std::string_literals;
  CHECK_FALSE(decode("P5\n5 2\n255\nabcdefghij").dpi());

  // One pixel, with 300 by 150 dpi in pHYs and orientation 6 in eXIf.
  const Picture turned = decode(
      "\211PNG\15\12\32\12\0\0\0\15IHDR\0\0\0\1\0\0\0\1\10\0\0\0\0\72\176\233U\0\0\0\11pHYs\0"
      "\0\56\43\0\0\27\22\1\225B\346\333\0\0\0\32eXIfMM\0\52\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0"
      "\6\0\0\0\0\0\0\326gKi\0\0\0\12IDATx\234c\140\0\0\0\2\0\1H\257\244q"s);
  REQUIRE(turned.dpi());
  CHECK(turned.dpi()->x == 150);
  CHECK(turned.dpi()->y == 300);
}

TEST_CASE("a PDF page that is one scan gives that scan's very pixels") {
  const double dpi = GENERATE(72, 96, 150, 300, 333.3, 600);
  const std::string pixels = chequers(331, 173);
  const double width = 331 * 72 / dpi;
  const double height = 173 * 72 / dpi;
  // Writers round the page's size and the picture's differently.
  const Picture picture =
      decode(pdf_of(std::format("/MediaBox[0 0 {:.4f} {:.4f}]", width, height),
                    std::format("{:.3f} 0 0 {:.3f} 0 0", width, height), 331, pixels));
  CHECK((all_bytes(picture) == pixels));
  CHECK(std::abs(picture.dpi().value().x - dpi) < 0.01);
}

TEST_CASE("a scan that lies between a PDF page's pixels is not blurred") {
  const std::string page = all_bytes(
      decode(pdf_of("/MediaBox[0 0 30 30]", "24.24 0 0 24 1.3 2.1", 101, chequers(101, 100))));
  CHECK(page.size() == 125 * 125);
  CHECK(page.find("azaz") != std::string::npos);
  CHECK(page.find_first_not_of("az\xFF") == std::string::npos);
}

TEST_CASE("a PDF page too large for its resolution gets the most that the limit allows") {
  const Scratch scratch;
  const PictureFile file(
      scratch.write("a", pdf_of("/MediaBox[0 0 14400 14400]", "1 0 0 1 0 0", 1, "a")));
  CHECK(file.pixel_count(0) <= OCRC_MAX_PIXELS);
  CHECK(file.pixel_count(0) > OCRC_MAX_PIXELS * 0.99);
}

TEST_CASE("decoding reserves a page's pixels, once") {
  const Scratch scratch;
  for (const std::string& content :
       {std::string("P5\n5 2\n255\nabcdefghij"),
        pdf_of("/MediaBox[0 0 5 2]", "5 0 0 2 0 0", 5, "abcdefghij")}) {
    std::vector<uint64_t> reserved;
    PictureFile(scratch.write("a", content)).decode(0, [&](uint64_t pixels) {
      reserved.push_back(pixels);
    });
    CHECK(reserved == std::vector<uint64_t>{10});
  }
}

TEST_CASE("threads share a long PDF, and its pages do not stay in memory") {
  constexpr int kPages = 200;
  const Scratch scratch;
  const std::string pixels = chequers(701, 700);
  const PictureFile file(
      scratch.write("a", pdf_of("/MediaBox[0 0 701 700]", "701 0 0 700 0 0", 701, pixels, kPages)));
  std::atomic<int> next = 0;
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      for (int page = next++; page < kPages; page = next++) {
        right += all_bytes(file.decode(page)) == pixels ? 1 : 0;
      }
    });
  }
  threads.clear();
  CHECK(right == kPages);
  CHECK(mallinfo2().uordblks + mallinfo2().hblkhd < kPages * pixels.size() / 2);
}

}  // namespace ocrc::sdk
