// Reading order places every line once, and so does the bidirectional order every character.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <numbers>
#include <string>
#include <vector>

#include "runtime/ocr/bidi.h"
#include "runtime/ocr/reading_order.h"
#include "tests/fuzz/fuzzer.h"

namespace ocrc::runtime {
namespace {

using fuzz::require;

void require_each_once(std::vector<uint32_t> indices, size_t count) {
  std::ranges::sort(indices);
  require(indices.size() == count, "nothing is lost or added");
  for (uint32_t i = 0; i < count; ++i) require(indices[i] == i, "nothing comes twice");
}

// Most bytes stand for a character that the rules care about. The others stay, as broken UTF-8.
std::string sorted_text(FuzzedDataProvider& input) {
  static constexpr std::array kCharacters{
      "a",      "B",      "1",      " ",      ".",      ",",      "-",      "%",
      "$",      "(",      ")",      "<",      "\u00AB", "\u203A", "\u05D0", "\u05B8",
      "\u0627", "\u0661", "\u0301", "\u3002", "\u3042", "\u4E2D"};
  std::string text;
  std::vector<uint32_t> starts;
  for (const uint8_t byte : input.ConsumeBytes<uint8_t>(input.ConsumeIntegralInRange(0, 40))) {
    starts.push_back(text.size());
    text += byte < 128 ? kCharacters.at(byte % kCharacters.size())
                       : std::string(1, static_cast<char>(byte));
  }
  Vector<uint32_t> order;
  require(BidiSorter().sort({text.data(), text.size()}, {starts.data(), starts.size()}, order) ==
              OCRC_OK,
          "characters are sorted");
  require_each_once({order.begin(), order.end()}, starts.size());
  return text;
}

Quad any_box(FuzzedDataProvider& input) {
  const auto next = [&] { return static_cast<float>(input.ConsumeIntegral<uint8_t>()); };
  const Point centre{8 * next(), 8 * next()};
  const float quarters = input.ConsumeBool() ? next() / 64 : std::floor(next() / 64);
  const float angle = quarters * std::numbers::pi_v<float> / 2;
  const Point way{std::cos(angle), std::sin(angle)};
  const float width = 1 + 4 * next();
  return Quad::around(centre, way * width, quarter_turn(way) * (1 + next() / 2));
}

void sort_page(FuzzedDataProvider input) {
  const int turn = input.ConsumeIntegralInRange(0, 3);
  const auto order = static_cast<Order>(input.ConsumeIntegralInRange(0, 3));
  std::vector<PageLine> lines;
  std::vector<std::string> texts;
  std::vector<ocrc_mark> marks(input.ConsumeIntegralInRange(0, 8));
  for (ocrc_mark& mark : marks) {
    mark.kind = input.ConsumeBool() ? OCRC_MARK_RULE : OCRC_MARK_PICTURE;
    const Quad box = any_box(input);
    for (int i = 0; i < 4; ++i) mark.box[i] = {box.corners[i].x, box.corners[i].y};
  }
  while (input.remaining_bytes() != 0) {
    lines.push_back({any_box(input)});
    texts.push_back(sorted_text(input));
  }
  for (size_t i = 0; i < lines.size(); ++i) lines[i].text = texts[i];
  Vector<Place> places;
  require(LineSorter().sort({lines.data(), lines.size()}, {marks.data(), marks.size()}, turn, order,
                            true, places) == OCRC_OK,
          "lines are sorted");
  std::vector<uint32_t> indices;
  for (const Place& place : places) indices.push_back(place.line);
  require_each_once(indices, lines.size());
}

}  // namespace
}  // namespace ocrc::runtime

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ocrc::runtime::sort_page({data, size});
  return 0;
}
