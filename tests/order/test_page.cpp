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

Quad upright(float x, float y, float width, float height) {
  return Quad::around({x + width / 2, y + height / 2}, {width, 0}, {0, height});
}

// Takes points of the page to pixels.
struct Camera {
  Point operator()(Point point) const {
    Point share = {(point.x - xs.middle()) / xs.size(), (point.y - ys.middle()) / ys.size()};
    point = point - Point{xs.middle(), ys.middle()};
    point.y += view.curl * std::pow(0.5F - share.x, 3.0F);
    point = point * (1 / (1 + dot(share, view.keystone)));
    const float angle = view.degrees * std::numbers::pi_v<float> / 180;
    const Point axis = Point{std::cos(angle), std::sin(angle)} * kPixels;
    return axis * point.x + quarter_turn(axis) * point.y;
  }

  Quad operator()(Quad quad) const {
    for (Point& corner : quad.corners) corner = (*this)(corner);
    return quad;
  }

  [[nodiscard]] std::vector<Point> outline(const Quad& box) const {
    constexpr int kSteps = 8;
    std::vector<Point> points(2 * kSteps + 2);
    for (int i = 0; i <= kSteps; ++i) {
      const Quad rest = box.slice(static_cast<float>(i) / kSteps, 1);
      points[i] = (*this)(rest.corners[0]);
      points[points.size() - 1 - i] = (*this)(rest.corners[3]);
    }
    return points;
  }

  const View& view;
  Interval xs, ys;
};

// As with DET, a short box lies on the pixel grid unless its text rises by a few pixels.
Quad snapped(const Quad& box) {
  const Point across = box.across();
  if (box.aspect() > 6 || std::min(std::abs(across.x), std::abs(across.y)) > 2) return box;
  const Point way =
      std::abs(across.x) > std::abs(across.y) ? Point{across.x, 0} : Point{0, across.y};
  return Quad::around(box.centre(), way, quarter_turn(way) * (1 / box.aspect()));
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
  lines_.push_back({upright(x, y, width, height), text});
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

float TestPage::full_lines(float x, float y, float width, int count) {
  for (int i = 0; i < count; ++i, y += kPitch) line(x, y, words(width, false), width);
  return y;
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

void TestPage::rule(float x, float y, float width, float height) {
  marks_.emplace_back(OCRC_MARK_RULE, upright(x, y, width + 0.05F, height + 0.05F));
}

void TestPage::picture(float x, float y, float width, float height) {
  marks_.emplace_back(OCRC_MARK_PICTURE, upright(x, y, width, height));
}

std::vector<Place> TestPage::read(const View& view) {
  const auto mirror = [&](Point point) {
    return Point{view.mirrored ? -point.x : point.x, point.y};
  };
  Camera camera{view};
  for (const Line& line : lines_) {
    for (const Point corner : line.box.corners) {
      camera.xs.include(mirror(corner).x);
      camera.ys.include(corner.y);
    }
  }
  std::vector<ocrc_mark> marks;
  for (const auto& [kind, box] : marks_) {
    const Quad seen = camera(Quad::around(mirror(box.centre()), box.across(), box.down()));
    ocrc_mark& mark = marks.emplace_back(ocrc_mark{kind});
    for (int i = 0; i < 4; ++i) mark.box[i] = {seen.corners[i].x, seen.corners[i].y};
  }

  std::vector<uint32_t> numbers(lines_.size());
  std::iota(numbers.begin(), numbers.end(), 0U);
  for (size_t i = numbers.size(); i > 1; --i) std::swap(numbers[i - 1], numbers[random_() % i]);
  std::vector<PageLine> shuffled;
  std::vector<std::vector<Point>> outlines;
  for (const uint32_t number : numbers) {
    const Quad& box = lines_[number].box;
    const Point centre = box.centre() + Point{between(-0.15F, 0.15F), between(-0.08F, 0.08F)};
    const Point across = box.across() + quarter_turn(box.across()) * between(-0.003F, 0.003F);
    const Point down = box.down() * between(0.9F, 1.15F);
    const Quad shaken = Quad::around(mirror(centre), across, down);
    const bool curved = view.curl != 0 && box.aspect() > 8;
    const auto& outline =
        outlines.emplace_back(curved ? camera.outline(shaken) : std::vector<Point>());
    shuffled.push_back(
        {snapped(camera(shaken)), lines_[number].text, {outline.data(), outline.size()}});
  }

  Vector<Place> sorted;
  REQUIRE(LineSorter().sort({shuffled.data(), shuffled.size()}, {marks.data(), marks.size()},
                            view.page_turn, view.order, view.follows_shape, sorted) == OCRC_OK);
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
