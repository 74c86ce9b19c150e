// Words, characters, limited alphabets, regions and turns, on the toy models.
#include <cmath>

#include "tests/runtime/camera_frames.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

using Spans = std::vector<ocrc_span>;
constexpr float kBlock = ToyPage::kLineHeight;

Spans spans_of(const Outcome& outcome, uint32_t line, decltype(ocrc_result_word) get) {
  Spans spans;
  while (const ocrc_span* span = get(outcome.result.get(), line, spans.size())) {
    spans.push_back(*span);
  }
  return spans;
}

Texts texts_of(const Spans& spans) {
  Texts texts;
  for (const ocrc_span& span : spans) texts.emplace_back(span.text);
  return texts;
}

ocrc_point centre_of(const ocrc_span& span) {
  return {(span.box[0].x + span.box[2].x) / 2, (span.box[0].y + span.box[2].y) / 2};
}

uint32_t turn_of(const Outcome& outcome) { return ocrc_result_turn(outcome.result.get()); }

ToyPage two_lines() { return ToyPage(700, 300).write(40, 30, "bah cd").write(300, 200, "faced"); }

TEST_CASE("words and characters are given only when asked for") {
  const TestEngine engine(ocr_plan());
  const Outcome page = engine.read(two_lines().image(), {.flags = OCRC_READ_WORDS});
  CHECK(page.texts() == Texts{"ba字 cd", "faced"});
  const Spans words = spans_of(page, 0, ocrc_result_word);
  const Spans characters = spans_of(page, 0, ocrc_result_character);
  REQUIRE(texts_of(words) == Texts{"ba字", "cd"});
  REQUIRE(texts_of(characters) == Texts{"b", "a", "字", "c", "d"});
  CHECK(texts_of(spans_of(page, 1, ocrc_result_word)) == Texts{"faced"});
  CHECK(std::vector{words[1].text_offset, words[1].first_character, words[1].character_count,
                    characters[4].text_offset} == std::vector<uint32_t>{6, 3, 2, 7});
  CHECK(words[1].score == 0.99F);
  CHECK(words[1].box[0].x == characters[3].box[0].x);
  CHECK(words[1].box[2].x == characters[4].box[2].x);
  CHECK(ocrc_result_word(page.result.get(), 2, 0) == nullptr);

  const Outcome plain = engine.read(two_lines().image());
  CHECK(spans_of(plain, 0, ocrc_result_word).empty());
  CHECK(spans_of(plain, 0, ocrc_result_character).empty());
}

TEST_CASE("characters lie where they were written, however the page is turned or squeezed") {
  const TestEngine engine(ocr_plan());
  const float squeeze = GENERATE(0.7F, 1.0F, 2.0F);
  ToyPage page = two_lines();
  std::vector<ocrc_point> written(5);
  for (size_t i = 0; i < written.size(); ++i) {
    written[i] = {300 + (2 * static_cast<float>(i) + 0.5F) * kBlock, 200 + kBlock / 2};
  }
  for (const uint32_t degrees : {0, 90, 180, 270}) {
    CAPTURE(squeeze, degrees);
    const Outcome read = engine.read(page.image(), {.squeeze = squeeze, .flags = OCRC_READ_WORDS});
    CHECK(turn_of(read) == degrees);
    const Spans characters = spans_of(read, 1, ocrc_result_character);
    REQUIRE(characters.size() == written.size());
    for (size_t i = 0; i < written.size(); ++i) {
      const ocrc_point found = centre_of(characters[i]);
      CHECK(std::hypot(found.x - written[i].x, found.y - written[i].y) < kBlock / 2);
      written[i] = {static_cast<float>(page.image().height) - written[i].y, written[i].x};
    }
    page = page.turned_clockwise();
  }
}

TEST_CASE("characters keep their places along a line that is read in pieces") {
  const TestEngine engine(ocr_plan({.rec_max_cells = 40}));
  const Outcome read =
      engine.recognize({ToyPage::crop(std::string(300, 'c')).image()}, {.flags = OCRC_READ_WORDS});
  const Spans characters = spans_of(read, 0, ocrc_result_character);
  REQUIRE(characters.size() == 300);
  for (const size_t i : {1, 19, 20, 150, 298}) {
    CHECK(std::abs(centre_of(characters[i]).x - (2 * static_cast<float>(i) + 0.5F) * kBlock) <
          kBlock / 4);
  }
}

// To the toy model, a letter looks like the next one.
TEST_CASE("what is ruled out gives way to a look-alike, or goes") {
  const TestEngine engine(ocr_plan());
  const auto read = [&](const char* allow, const char* deny) {
    const Outcome page = engine.read(two_lines().image(), {.allow = allow, .deny = deny});
    CHECK(page.statistics().submits == 2);
    return page.texts();
  };
  CHECK(read("bd", nullptr) == Texts{"bb dd", "bdd"});
  CHECK(read("bd", " ") == Texts{"bbdd", "bdd"});
  CHECK(read("字€", "") == Texts{"字"});
  CHECK(read("", "字a") == Texts{"bb cd", "fbced"});
  CHECK(read("abc", "a") == Texts{"bb c", "bc"});
  check_failure(engine.read(two_lines().image(), {.allow = "€ "}).status, OCRC_INVALID_ARGUMENT,
                "no character");
  CHECK(read(nullptr, nullptr) == Texts{"ba字 cd", "faced"});
  const Outcome crop = engine.recognize({ToyPage::crop("a").image()}, {.allow = "b"});
  CHECK(crop.texts() == Texts{"b"});
  CHECK((crop.line(0).score > 0.5F && crop.line(0).score < 0.9F));
}

TEST_CASE("regions are read in the order given, with boxes in the whole picture's frame") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = two_lines();
  const ocrc_image grey = page.image();
  const CameraFrame frame(grey.width, grey.height, kFrameLayouts[2], [&](uint32_t x, uint32_t y) {
    return std::array<uint8_t, 3>{grey.pixels[y * grey.width + x], 128, 128};
  });
  const ocrc_region regions[] = {
      {271, 101, UINT32_MAX, UINT32_MAX}, {700, 0, 9, 9}, {1, 1, 180, 170}};
  for (const ocrc_image& image : {grey, frame.image()}) {
    const Outcome read = engine.read(image, {.regions = regions, .region_count = 3});
    REQUIRE(read.texts() == Texts{"faced", "ba字"});
    CHECK(std::abs(read.line(0).box[0].x - 300) <= 1);
    CHECK(std::abs(read.line(0).box[0].y - 200) <= 1);
    const ocrc_line& last = read.line(1);
    CHECK(std::vector{last.region, last.block, last.row} == std::vector<uint32_t>{2, 1, 1});
  }
}

TEST_CASE("detecting alone gives boxes with DET's score, in one submit") {
  const TestEngine engine(ocr_plan());
  const Outcome read = engine.read(two_lines().image());
  const Outcome found =
      engine.read(two_lines().image(), {.flags = OCRC_READ_DETECT_ONLY | OCRC_READ_WORDS});
  REQUIRE(found.texts() == Texts{"", ""});
  CHECK(found.statistics().submits == 1);
  CHECK(found.line(1).score == 1);
  CHECK(found.line(1).box[2].x == read.line(1).box[2].x);
  CHECK(found.line(1).word_count == 0);
}

TEST_CASE("turning can be switched off") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(700, 300).write(40, 30, "faced", true);
  const Outcome read = engine.read(page.image(), {.flags = OCRC_READ_NO_TURNING});
  CHECK(read.texts() == Texts{"decaf"});
  CHECK(turn_of(read) == 0);
  constexpr uint32_t kNoRivals = OCRC_READ_NO_TURNING | OCRC_READ_NO_INK | OCRC_READ_NO_RETRY;
  CHECK(engine.read(page.image(), {.flags = kNoRivals}).statistics().submits == 2);
}

TEST_CASE("without finding, the page is one line") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(700, 300).write(40, 30, "faced");
  const Outcome read =
      engine.read(page.image(), {.flags = OCRC_READ_NO_FINDING | OCRC_READ_DETECT_ONLY});
  REQUIRE(read.texts().size() == 1);
  CHECK(read.line(0).box[2].x == 700);
  CHECK(read.line(0).box[2].y == 300);
  CHECK(read.statistics().submits == 0);
}

TEST_CASE("without ordering, lines come as they were found") {
  const TestEngine engine(ocr_plan());
  const ToyPage page = ToyPage(900, 300).write(40, 34, "bad").write(500, 30, "faced");
  CHECK(engine.read(page.image()).texts() == Texts{"bad", "faced"});
  const Outcome read = engine.read(page.image(), {.flags = OCRC_READ_NO_ORDER});
  REQUIRE(read.texts() == Texts{"faced", "bad"});
  CHECK(read.line(1).block == 1);
}

TEST_CASE("a plain page reads the same without the stages that it does not need") {
  const TestEngine engine(ocr_plan());
  const Texts expected = engine.read(two_lines().image()).texts();
  for (const uint32_t flags : {OCRC_READ_NO_STACKS, OCRC_READ_NO_SMALL_PRINT, OCRC_READ_NO_RETRY}) {
    CHECK(engine.read(two_lines().image(), {.flags = flags}).texts() == expected);
  }
}

TEST_CASE("a plan may hold programs of any name, each name once") {
  const TestEngine engine(ocr_plan({.variants = 2, .further_program = "script"}));
  CHECK(engine.read(two_lines().image()).texts().size() == 2);
  check_failure(TestEngine(ocr_plan({.further_program = "det"})).status(), OCRC_BAD_PLAN,
                "share a name");
}

TEST_CASE("options that make no sense are refused") {
  const TestEngine engine(ocr_plan());
  const ToyPage page(10, 10);
  const ocrc_region flat = {0, 0, 5, 0};
  check_failure(engine.read(page.image(), {.flags = 8}).status, OCRC_INVALID_ARGUMENT, "flags");
  check_failure(engine.read(page.image(), {.regions = &flat, .region_count = 1}).status,
                OCRC_INVALID_ARGUMENT, "region 0");
  check_failure(engine.read(page.image(), {.region_count = 1}).status, OCRC_INVALID_ARGUMENT,
                "region 0");
  check_failure(engine.recognize({page.image()}, {.flags = OCRC_READ_DETECT_ONLY}).status,
                OCRC_INVALID_ARGUMENT, "ocrc_read");
}

}  // namespace
}  // namespace ocrc::test
