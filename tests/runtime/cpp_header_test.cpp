// ocrc.hpp.
#include <algorithm>
#include <ranges>
#include <vector>

#include "ocrc.hpp"
#include "tests/runtime/counting_allocator.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

template <typename T>
constexpr bool kGivesLines = requires { std::declval<T>().lines(); };
static_assert(kGivesLines<const Result&> && !kGivesLines<Result>);
static_assert(std::ranges::forward_range<Items<ocrc_line>>);

template <typename Item>
Texts texts_of(Items<Item> items) {
  Texts texts;
  for (const Item& item : items) texts.emplace_back(item.text);
  return texts;
}

TEST_CASE("the C++ header reads, and frees all that it made") {
  const PlanFile plan = ocr_plan();
  const ToyPage page = ToyPage(700, 300).write(40, 30, "ba cd").write(40, 200, "fed");
  const ocrc_image grey =
      image(page.image().pixels, size_t{700} * 300, 700, 300, OCRC_PIXELS_GREY8);
  CountingAllocator allocator;
  {
    const auto engine = Engine::from_memory(
        plan.data(), plan.size(), {.max_in_flight = 1, .allocator = allocator.functions()});
    CHECK(std::string(engine.info().variant) == "toy");
    Result result = engine.read(grey, {.flags = OCRC_READ_WORDS});
    CHECK(texts_of(result.lines()) == Texts{"ba cd", "fed"});
    CHECK(texts_of(result.words(0)) == Texts{"ba", "cd"});
    CHECK(texts_of(result.characters(1)) == Texts{"f", "e", "d"});
    CHECK_THROWS_AS(result.words(2), std::out_of_range);
    CHECK(result.json({.file = "a"}).starts_with(R"({"file":"a","page":1,"width":700,)"));

    const ToyPage crop = ToyPage::crop("bead");
    const ocrc_image crops[] = {crop.image()};
    CHECK(engine.recognize(crops, 1).text() == "bead\n");
    Job job = engine.submit(grey);
    CHECK(job.collect().text() == "ba cd\nfed\n");
    CHECK_THROWS_AS(job.collect(), Error);
    const Job dropped = engine.submit(grey);
  }
  CHECK(allocator.live == 0);
}

TEST_CASE("a ruled line is a mark") {
  const PlanFile plan = ocr_plan();
  const auto engine = Engine::from_memory(plan.data(), plan.size());
  constexpr ptrdiff_t kWidth = 700;
  std::vector<uint8_t> pixels(kWidth * 300, 255);
  std::fill_n(pixels.begin() + 150 * kWidth + 50, 600, 0);
  const ocrc_image page = image(pixels.data(), pixels.size(), kWidth, 300, OCRC_PIXELS_GREY8);
  const Result result = engine.read(page);
  REQUIRE(result.marks().size() == 1);
  const ocrc_mark& rule = result.marks()[0];
  CHECK(rule.kind == OCRC_MARK_RULE);
  CHECK(std::abs(rule.box[0].x - 50) + std::abs(rule.box[0].y - 150) < 2);
  CHECK(std::abs(rule.box[2].x - 650) + std::abs(rule.box[2].y - 151) < 2);
  const Result inkless = engine.read(page, {.flags = OCRC_READ_NO_INK});
  CHECK(inkless.marks().empty());
}

TEST_CASE("the C++ header runs a network") {
  const PlanFile plan = network_plan();
  const std::vector<float> values = {0, 1, 2, 3, 4, 5, 6, 7};
  const ocrc_tensor input = {sizeof(input), 4, {1, 1, 4, 2}, values.data(), values.size()};
  const Result result = Engine::from_memory(plan.data(), plan.size()).run(&input, 1);
  const ocrc_tensor& output = result.output(0);
  CHECK(std::vector(output.data, output.data + output.count) == expected_values(8));
  CHECK_THROWS_AS(result.output(1), std::out_of_range);
}

TEST_CASE("the C++ header throws the status and the message") {
  try {
    Engine::from_file("absent.ocrplan");
    FAIL("nothing was thrown");
  } catch (const Error& error) {
    CHECK(error.status() == OCRC_FILE_ERROR);
    CHECK_THAT(error.what(), ContainsSubstring("absent.ocrplan"));
  }
}

}  // namespace
}  // namespace ocrc::test
