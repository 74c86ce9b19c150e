// ocrc_result_json.
#include <format>

#include "tests/runtime/harness.h"
#include "tests/runtime/toy_pages.h"

namespace ocrc::test {
namespace {

std::string json_of(const Outcome& outcome, ocrc_json_options options = {}) {
  options.struct_size = sizeof(options);
  const char* json = nullptr;
  size_t size = 0;
  REQUIRE(succeeded(ocrc_result_json(outcome.result.get(), &options, &json, &size)));
  CHECK(json[size] == '\0');
  return {json, size};
}

template <typename Span>
std::string opening_of(const Span& span) {
  std::string corners;
  for (const ocrc_point corner : span.box) {
    corners += std::format("{}[{:.1f},{:.1f}]", corners.empty() ? "" : ",", corner.x, corner.y);
  }
  return std::format(R"({{"text":"{}","score":{:.5f},"box":[{}])", span.text, span.score, corners);
}

TEST_CASE("JSON holds what the structs hold") {
  const TestEngine engine(ocr_plan());
  const Outcome page =
      engine.read(ToyPage(700, 300).write(41, 30, "ah c").image(), {.flags = OCRC_READ_WORDS});
  const auto word = [&](uint32_t i) {
    return opening_of(*ocrc_result_word(page.result.get(), 0, i));
  };
  const auto character = [&](uint32_t i) {
    return opening_of(*ocrc_result_character(page.result.get(), 0, i)) + "}";
  };
  const std::string head = R"("width":700,"height":300,"turn":0,"lines":[)" +
                           opening_of(page.line(0)) +
                           R"(,"block":0,"row":0,"vertical":false,"origin":"pixels")";
  CHECK(json_of(page) == "{" + head + R"(}],"unread":[]})");
  CHECK(json_of(page, {.flags = OCRC_JSON_CHARACTERS}) ==
        "{" + head + R"(,"words":[)" + word(0) + R"(,"characters":[)" + character(0) + "," +
            character(1) + "]}," + word(1) + R"(,"characters":[)" + character(2) +
            R"(]}]}],"unread":[]})");
  CHECK(json_of(page, {.flags = OCRC_JSON_WORDS | OCRC_JSON_REGIONS, .file = "a", .page = 12}) ==
        R"({"file":"a","page":12,)" + head + R"(,"region":0,"words":[)" + word(0) + "}," + word(1) +
            R"(}]}],"unread":[]})");
  CHECK(json_of(engine.read(ToyPage(9, 7).image())) ==
        R"({"width":9,"height":7,"turn":0,"lines":[],"unread":[]})");

  const ocrc_json_options unknown = {sizeof(unknown), 64};
  const char* json = "";
  check_failure(ocrc_result_json(page.result.get(), &unknown, &json, nullptr),
                OCRC_INVALID_ARGUMENT, "flags");
  CHECK(json == nullptr);
}

TEST_CASE("a crop's JSON is the same from any batch") {
  const TestEngine engine(ocr_plan());
  const ToyPage crops[] = {ToyPage::crop("abc"), ToyPage::crop("d")};
  const Outcome both = engine.recognize({crops[0].image(), crops[1].image()});
  CHECK_THAT(json_of(both), ContainsSubstring(R"({"width":120,"height":24,)") &&
                                ContainsSubstring(R"("pixels"},{"text":"d",)"));
  CHECK(json_of(both, {.crop = 2}) == json_of(engine.recognize({crops[1].image()})));

  const ocrc_json_options third = {.struct_size = sizeof(third), .crop = 3};
  const char* json = nullptr;
  check_failure(ocrc_result_json(both.result.get(), &third, &json, nullptr), OCRC_INVALID_ARGUMENT,
                "2 crops");
}

TEST_CASE("any bytes become a valid JSON string") {
  const TestEngine engine(ocr_plan());
  const Outcome page = engine.read(ToyPage(9, 7).image());
  const auto quoted = [&](const std::string& text) {
    const std::string json = json_of(page, {.file = text.c_str()});
    return json.substr(9, json.rfind(R"(","page")") - 9);
  };
  CHECK(quoted("\"\\/\b\f\n\r\t\x01\x1f</script>") == R"(\"\\/\b\f\n\r\t\u0001\u001f</script>)");
  CHECK(quoted("é字\uD7FF\uFFFF😀\U0010FFFF") == "é字\uD7FF\uFFFF😀\U0010FFFF");
  CHECK(quoted("\xE9\"") == "�\\\"");
  CHECK(quoted("\xE5\xAD-\xF0\x9F\x98") == "�-�");
  CHECK(quoted("\xC0\x80-\xE0\x9F\x80-\xED\xA0\x80-\xF4\x90-\xF0\x8F-\xFF") ==
        "��-���-���-��-��-�");
  CHECK(quoted(std::string(100000, '\x01')).size() == 600000);
}

}  // namespace
}  // namespace ocrc::test
