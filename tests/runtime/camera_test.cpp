// Camera frames on their way to the GPU. The toy kernels see Y + U - V, so a page whose chroma is
// noise reads right only if every sample of every plane arrives in its place.
#include <cstring>

#include "runtime/ocr/picture.h"
#include "tests/runtime/camera_frames.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

// The page at `zoom` times its size. Paper keeps neutral chroma, as a frame around it does.
CameraFrame film(const ToyPage& page, const FrameLayout& layout, uint32_t zoom = 1) {
  const ocrc_image grey = page.image();
  const auto level = [&](uint32_t x, uint32_t y) {
    return grey.pixels[size_t{y / zoom} * grey.width + x / zoom];
  };
  const uint32_t grain = zoom == 1 ? 2 : 8;
  return {grey.width * zoom, grey.height * zoom, layout, [&](uint32_t x, uint32_t y) {
            const uint32_t noise = level(x & ~1U, y & ~1U) == 255
                                       ? 0x8080
                                       : (x / grain * 73 + y / grain * 1021 + 1) * 2654435761U >> 9;
            const auto u = static_cast<uint8_t>(noise);
            const auto v = static_cast<uint8_t>(noise >> 8);
            return std::array{static_cast<uint8_t>(level(x, y) - u + v), u, v};
          }};
}

std::vector<uint8_t> map_of(const TestEngine& engine, const ocrc_image& image) {
  std::vector<uint8_t> map(size_t{image.width} * image.height);
  CHECK(succeeded(ocrc_detect_map(engine.get(), &image, map.data(), map.size())));
  return map;
}

TEST_CASE("every layout of YUV reads as the grey page does, at even and odd sizes") {
  const TestEngine engine(ocr_plan());
  for (const FrameLayout& layout : kFrameLayouts) {
    for (const uint32_t odd : {0, 1}) {
      CAPTURE(layout.name, odd);
      const ToyPage page = ToyPage(700 + odd, 200 + odd).write(9, 9, "abc").write(628, 176, "fe");
      const CameraFrame frame = film(page, layout);
      CHECK(engine.read(frame.image()).texts() == Texts{"abc", "fe"});
      CHECK((map_of(engine, frame.image()) == map_of(engine, page.image())));

      const ToyPage strip = ToyPage(200 + odd, 60 + odd).write(0, 0, "cafe");
      CHECK(engine.read(film(strip, layout).image()).texts() == Texts{"cafe"});
      // The ink is in the plane of Y, which is noise here.
      const Outcome framed = engine.read(film(strip, layout).image(), {.flags = OCRC_READ_NO_INK});
      CHECK(std::vector{framed.line(0).box[0].x, framed.line(0).box[0].y} ==
            std::vector<float>{0.25F, 0.25F});

      const ToyPage word = ToyPage::crop("bead");
      CHECK(engine
                .recognize({film(word, layout).image(), word.image(),
                            film(ToyPage(1 + odd, 1), layout).image(), film(word, layout).image()})
                .texts() == Texts{"bead", "bead", "", "bead"});
    }
  }
}

TEST_CASE("a frame that is large enough for several threads arrives whole") {
  const TestEngine engine(ocr_plan());
  ToyPage page(2101, 2103);
  for (uint32_t top = 0; top < 2080; top += 23) page.write(top % 1999, top, "ab");
  const FrameLayout& layout = kFrameLayouts[GENERATE(0, 6)];
  CHECK((map_of(engine, film(page, layout).image()) == map_of(engine, page.image())));
}

TEST_CASE("a frame too large to upload whole is read in parts, or thinned", "[full]") {
  const TestEngine engine(ocr_plan());
  const FrameLayout& layout = kFrameLayouts[GENERATE(3, 6, 8)];
  CAPTURE(layout.name);
  const ToyPage page = ToyPage(8301, 8101).write(97, 97, "abc").write(8000, 8002, "dab");
  CHECK(engine.read(film(page, layout).image()).texts() == Texts{"abc", "dab"});
  CHECK(engine.recognize({film(ToyPage::crop("bad"), layout, 154).image()}).texts() ==
        Texts{"bad"});
}

TEST_CASE("Android's interleaved planes are taken as pairs") {
  for (const FrameLayout& layout : kFrameLayouts) {
    CAPTURE(layout.name);
    runtime::Picture picture;
    REQUIRE(succeeded(runtime::to_picture(film(ToyPage(5, 3), layout).image(), picture)));
    CHECK(static_cast<int>(picture.format) == layout.format);
  }
}

TEST_CASE("a frame that is one byte short in any buffer is refused") {
  const TestEngine engine(ocr_plan());
  for (const FrameLayout& layout : kFrameLayouts) {
    CAPTURE(layout.name);
    const CameraFrame frame = film(ToyPage(31, 17), layout);
    ocrc_image image = frame.image();
    for (const auto& [size, field] : {std::pair{&image.pixels_size, "pixels_size"},
                                      {&image.chroma[0].size, "chroma[0].size"},
                                      {&image.chroma[1].size, "chroma[1].size"}}) {
      if (*size == 0) continue;
      --*size;
      check_failure(engine.read(image).status, OCRC_INVALID_ARGUMENT, field);
      ++*size;
    }
  }
}

TEST_CASE("a frame with an impossible description is refused") {
  const TestEngine engine(ocr_plan());
  const CameraFrame frame = film(ToyPage(31, 17), {"", OCRC_PIXELS_NV12, Planes::kApart, 0});
  const auto check_refused = [&](auto change, const char* words) {
    ocrc_image image = frame.image();
    change(image);
    check_failure(engine.read(image).status, OCRC_INVALID_ARGUMENT, words);
  };
  check_refused([](auto& i) { i.chroma[0].stride = 31; }, "chroma[0].stride is 31");
  check_refused([](auto& i) { i.chroma[0].pixel_stride = 1; }, "pixel_stride");
  check_refused([](auto& i) { i.chroma[0].pixel_stride = UINT32_MAX; }, "a row takes");
  check_refused([](auto& i) { i.chroma[0].stride = UINT32_MAX; }, "chroma[0].size");
  check_refused([](auto& i) { i.chroma[0].bytes = nullptr; }, "plane 1");
  check_refused([](auto& i) { std::memset(&i.encoding, 9, 1); }, "YUV encoding 9");
  check_refused([](auto& i) { std::memset(&i.format, 8, 1); }, "pixel format 8");
}

}  // namespace
}  // namespace ocrc::test
