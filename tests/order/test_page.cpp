#include "tests/order/test_page.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numbers>
#include <numeric>

namespace ocrc::test {

using namespace runtime;

namespace {

constexpr float kPixels = 20;

std::string repeated(const char* text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace

// The standard distributions differ from library to library.
float TestPage::between(float low, float high) {
  return low + (high - low) * static_cast<float>(random_() % 1000) / 1000;
}

std::string TestPage::words(float width, bool opens_sentence) {
  if (script_ == Script::kUnread) return "";
  if (script_ == Script::kChinese) return repeated("文", static_cast<int>(width));
  const char* letter = script_ == Script::kHebrew ? "ש" : script_ == Script::kCapitals ? "N" : "n";
  std::string text = repeated(letter, 4 + static_cast<int>(random_() % 5));
  for (int i = 1; i < static_cast<int>(width / 2.5F); ++i) text += " " + repeated(letter, 4);
  if (script_ == Script::kLatin && (opens_sentence || random_() % 6 == 0)) text[0] = 'N';
  return text;
}

void TestPage::line(float x, float y, const std::string& text, float width, float height) {
  if (width == 0) width = static_cast<float>(text.size()) / 2;
  const Point centre = {x + width / 2, y + height / 2};
  lines_.push_back({Quad::around(centre, {width, 0}, {0, height}), text});
}

void TestPage::heading(float x, float y, float width) {
  line(x, y, words(width / 1.5F, true), width, 1.5F);
}

float TestPage::lines(float x, float y, const Cells& texts, float pitch) {
  for (const std::string& text : texts) y = table({x}, y, {{text}}, pitch);
  return y;
}

float TestPage::prose(float x, float y, float width, const std::vector<int>& paragraphs,
                      float pitch) {
  const float rag = script_ == Script::kChinese ? 0.5F : 2;
  for (const int count : paragraphs) {
    for (int i = 0; i < count; ++i) {
      const float length = i + 1 < count ? width - between(0, rag) : width * between(0.2F, 0.9F);
      line(x, y, words(length, i == 0), length);
      y += pitch;
    }
    y += pitch;
  }
  return y - pitch;
}

float TestPage::table(const std::vector<float>& xs, float y, const std::vector<Cells>& rows,
                      float pitch) {
  for (const Cells& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (!row[i].empty()) line(xs[i], y, row[i]);
    }
    y += pitch;
  }
  return y;
}

void TestPage::vertical(float x, float y, int characters) {
  line(x, y, repeated("文", characters), 1, static_cast<float>(characters));
  if (characters > 1) lines_.back().box = lines_.back().box.turned(1);
}

std::vector<Place> TestPage::read(const View& view) {
  const float angle = view.degrees * std::numbers::pi_v<float> / 180;
  const Point axis = Point{std::cos(angle), std::sin(angle)} * kPixels;
  const auto turn = [&](Point point) { return axis * point.x + quarter_turn(axis) * point.y; };

  std::vector<uint32_t> numbers(lines_.size());
  std::iota(numbers.begin(), numbers.end(), 0U);
  for (size_t i = numbers.size(); i > 1; --i) std::swap(numbers[i - 1], numbers[random_() % i]);
  std::vector<PageLine> shuffled;
  for (const uint32_t number : numbers) {
    const Quad& box = lines_[number].box;
    Point centre = box.centre() + Point{between(-0.15F, 0.15F), between(-0.08F, 0.08F)};
    if (view.mirrored) centre.x = -centre.x;
    const Point across = box.across() + quarter_turn(box.across()) * between(-0.003F, 0.003F);
    const Point down = box.down() * between(0.9F, 1.15F);
    shuffled.push_back({Quad::around(turn(centre), turn(across), turn(down)), lines_[number].text});
  }

  Vector<Place> sorted;
  REQUIRE(LineSorter().sort({shuffled.data(), shuffled.size()}, {}, view.page_turn, view.order,
                            true, sorted) == OCRC_OK);
  REQUIRE(sorted.size() == lines_.size());
  std::vector<Place> places(sorted.begin(), sorted.end());
  for (Place& place : places) place.line = numbers[place.line];
  return places;
}

std::string TestPage::misreading(const View& view) {
  std::string numbers;
  bool right = true;
  uint32_t expected = 0;
  for (const Place& place : read(view)) {
    right = right && place.line == expected++;
    numbers += std::to_string(place.line) + " ";
  }
  return right ? "" : numbers;
}

}  // namespace ocrc::test
