// The OCR pipeline from end to end, on toy models whose right answer is exact.

#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

const Texts kFormTexts = {"abba cd", "fe", "gag字", "a", "deaf bee"};

ToyPage form() {
  return ToyPage(700, 300)
      .write(400, 28, "fe")
      .write(20, 32, "abba cd")
      .write(50, 100, "gagh")
      .write(600, 100, "a")
      .write(100, 200, "deaf bee");
}

std::string long_text(size_t letters) {
  std::string text;
  for (size_t i = 0; i < letters; ++i) {
    if (i % 9 == 8) text += ' ';
    text += static_cast<char>('a' + (i * i / 3) % 7);
  }
  return text;
}

TEST_CASE("a page is read in order, in two submits") {
  const TestEngine engine(ocr_plan(), {.flags = GENERATE(0U, OCRC_FORCE_STAGING)});
  const Outcome page = engine.read(form().image());
  CHECK(page.texts() == kFormTexts);
  CHECK(page.statistics().submits == 2);
  const ocrc_line& line = page.line(1);
  CHECK(line.score == 0.99F);
  CHECK(std::vector{line.box[0].x, line.box[0].y, line.box[2].x, line.box[2].y} ==
        std::vector<float>{400.5F, 28.5F, 471.5F, 51.5F});
}

TEST_CASE("every pixel format and stride reads the same") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = form();
  for (const auto format :
       {OCRC_PIXELS_RGB8, OCRC_PIXELS_BGR8, OCRC_PIXELS_RGBA8, OCRC_PIXELS_BGRA8}) {
    const uint32_t channels = format >= OCRC_PIXELS_RGBA8 ? 4 : 3;
    const uint32_t red = format == OCRC_PIXELS_BGR8 || format == OCRC_PIXELS_BGRA8 ? 2 : 0;
    ocrc_image image = page.image();
    image.format = format;
    image.stride = image.width * channels + 5;
    std::vector<uint8_t> pixels(size_t{image.stride} * image.height - 5);
    for (uint32_t i = 0; i < image.pixels_size; ++i) {
      pixels[i / image.width * image.stride + i % image.width * channels + red] = image.pixels[i];
    }
    image.pixels = pixels.data();
    image.pixels_size = pixels.size();
    CHECK(engine.read(image).texts() == kFormTexts);
    --image.pixels_size;
    check_failure(engine.read(image).status, OCRC_INVALID_ARGUMENT, "pixels_size");
  }
}

TEST_CASE("bad pictures and options are refused") {
  const TestEngine engine(ocr_plan());
  const ToyPage page(10, 10);
  const auto read_with = [&](auto change) {
    ocrc_image image = page.image();
    change(image);
    return engine.read(image).status;
  };
  check_failure(read_with([](auto& i) { i.struct_size = 0; }), OCRC_INVALID_ARGUMENT,
                "struct_size");
  check_failure(read_with([](auto& i) { i.width = 0; }), OCRC_INVALID_ARGUMENT, "empty");
  check_failure(read_with([](auto& i) { i.stride = 9; }), OCRC_INVALID_ARGUMENT, "stride");
  check_failure(read_with([](auto& i) { i.width = i.height = 20000; }), OCRC_TOO_LARGE, "limits");
  check_failure(engine.read(page.image(), {.squeeze = 9}).status, OCRC_INVALID_ARGUMENT, "squeeze");
  check_failure(engine.recognize({page.image(), {}}).status, OCRC_INVALID_ARGUMENT, "crop 1");
  check_failure(engine.run({1}).status, OCRC_INVALID_ARGUMENT, "reads text");
}

TEST_CASE("blank and degenerate pictures have no lines") {
  const TestEngine engine(ocr_plan());
  for (const ToyPage& page :
       {ToyPage(1, 1), ToyPage(5000, 1), ToyPage(1, 900), ToyPage(700, 300)}) {
    const Outcome outcome = engine.read(page.image());
    CHECK(outcome.texts().empty());
    const bool too_thin_for_text = std::min(page.image().width, page.image().height) == 1;
    CHECK(outcome.statistics().submits == (too_thin_for_text ? 0 : 1));
  }
}

TEST_CASE("text that touches the picture's edges is read, with its box inside the picture") {
  const TestEngine engine(ocr_plan());
  const Outcome outcome = engine.read(ToyPage(200, 60).write(0, 0, "cafe").image());
  CHECK(outcome.texts() == Texts{"cafe"});
  CHECK(std::vector{outcome.line(0).box[0].x, outcome.line(0).box[0].y} ==
        std::vector<float>{0.25F, 0.25F});  // the first pixel of a map at 2x
}

TEST_CASE("a turned page is read in its own order") {
  const TestEngine engine(ocr_plan());
  ToyPage page = form();
  for (int quarters = 1; quarters < 4; ++quarters) {
    page = page.turned_clockwise();
    CHECK(engine.read(page.image()).texts() == kFormTexts);
  }
  const ToyPage upside_down = form().turned_clockwise().turned_clockwise();
  const Outcome read = engine.read(upside_down.image());
  CHECK(read.line(1).box[0].x > read.line(1).box[1].x);
  // The ink would add a run, for its rivals.
  CHECK(engine.read(upside_down.image(), {.flags = OCRC_READ_NO_INK}).statistics().submits == 4);
}

TEST_CASE("on an upright page only a long line is turned over, with CLS or without") {
  const ToyPage page = form().write(20, 150, "abcdefg", true).write(500, 250, "ab", true);
  const TestEngine engine(ocr_plan());
  const Texts texts = engine.read(page.image()).texts();
  CHECK(texts == Texts{"abba cd", "fe", "gag字", "a", "abcdefg", "deaf bee", "ba"});
  CHECK(engine.read(page.image(), {.line_threshold = 0.6F}).texts().back() == "deaf bee");
  const TestEngine without_cls(ocr_plan({.with_cls = false}));
  CHECK(without_cls.read(page.image()).texts() == texts);
}

TEST_CASE("a page that is upside down is read without CLS too") {
  const TestEngine engine(ocr_plan({.with_cls = false}));
  const Outcome outcome = engine.read(form().turned_clockwise().turned_clockwise().image());
  CHECK(outcome.texts() == kFormTexts);
  CHECK(ocrc_result_turn(outcome.result.get()) == 180);
}

TEST_CASE("tiles and passes change nothing") {
  const TestEngine engine(ocr_plan({.det_max_cells = 256, .rec_max_cells = 14}));
  const Outcome page = engine.read(form().image());
  CHECK(page.texts() == kFormTexts);
  CHECK(page.statistics().submits > 6);
}

TEST_CASE("a line too long for one pass is read whole") {
  const TestEngine engine(ocr_plan({.rec_max_cells = GENERATE(9U, 40U, 1U << 16)}));
  const std::string text = long_text(700);
  CHECK(engine.recognize({ToyPage::crop(text).image()}).texts() == Texts{text});
}

TEST_CASE("a picture too large to upload whole is read in parts") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(10400, 10000).write(96, 96, "abc").write(9000, 9896, "dab");
  CHECK(engine.read(page.image()).texts() == Texts{"abc", "dab"});
}

TEST_CASE("crops are read in one batch, each in its own place") {
  const TestEngine engine(ocr_plan());
  const ToyPage word = ToyPage::crop("bead");
  const ToyPage blank(30, 7);
  const ToyPage line = ToyPage::crop(long_text(40));
  const Outcome outcome = engine.recognize({word.image(), blank.image(), line.image()});
  CHECK(outcome.texts() == Texts{"bead", "", long_text(40)});
  CHECK(outcome.statistics().submits == 1);
  CHECK(outcome.line(1).score == 0);
  CHECK(engine.recognize({}).texts().empty());
}

TEST_CASE("DET alone gives a map of the picture's size, and a page's programs can be profiled") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(101, 37).write(7, 5, "ab");
  const ocrc_image image = page.image();
  std::vector<uint8_t> map(image.pixels_size);
  std::vector<uint8_t> expected(image.pixels_size);
  for (size_t i = 0; i < map.size(); ++i) expected[i] = image.pixels[i] == 255 ? 0 : 255;
  REQUIRE(succeeded(ocrc_detect_map(engine.get(), &image, map.data(), map.size())));
  CHECK((map == expected));
  check_failure(ocrc_detect_map(engine.get(), &image, map.data(), 1), OCRC_INVALID_ARGUMENT,
                "map_size");

  REQUIRE(succeeded(engine.read(form().image()).status));
  CHECK(succeeded(engine.profile("det").status));
  const Outcome rec = engine.profile("rec");
  REQUIRE(succeeded(rec.status));
  CHECK(ocrc_result_profile(rec.result.get())->items == kFormTexts.size());
}

}  // namespace
}  // namespace ocrc::test
