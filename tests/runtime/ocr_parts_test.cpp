// The parts of the OCR pipeline that need no GPU.
#include "runtime/ocr/boxes.h"

#include <catch2/catch_approx.hpp>
#include <random>

#include "runtime/ocr/ctc.h"
#include "runtime/ocr/map_layout.h"
#include "runtime/ocr/small_print.h"
#include "tests/runtime/flood_fill.h"
#include "tests/runtime/harness.h"

namespace ocrc::runtime {
namespace {

using Catch::Approx;

struct TestMap {
  TestMap(uint32_t columns, uint32_t rows)
      : width(columns), height(rows), values(size_t{columns} * rows) {}

  void fill(const Quad& quad, uint8_t value) {
    const Point across = quad.across();
    const Point down = quad.down();
    for (uint32_t i = 0; i < values.size(); ++i) {
      const uint32_t y = i / width;
      const Point offset =
          Point{static_cast<float>(i % width), static_cast<float>(y)} - quad.centre();
      if (std::abs(dot(offset, across)) <= dot(across, across) / 2 &&
          std::abs(dot(offset, down)) <= dot(down, down) / 2) {
        values[i] = value;
      }
    }
  }

  [[nodiscard]] ProbabilityMap view() const { return {values.data(), width, height, width}; }

  [[nodiscard]] std::vector<Quad> boxes(const BoxSettings& settings) const {
    Vector<ScoredBox> found;
    Vector<Segment> segments;
    REQUIRE(BoxFinder().find(view(), settings, found, segments) == OCRC_OK);
    return {found.begin(), found.end()};
  }

  uint32_t width;
  uint32_t height;
  std::vector<uint8_t> values;
};

TEST_CASE("regions agree with a flood fill") {
  const uint32_t width = GENERATE(1U, 63U, 64U, 65U, 128U, 150U);
  std::mt19937 random(width);
  for (const int level : {0, 1, 51, 63, 127, 128, 200, 254, 255}) {
    const auto threshold = static_cast<uint8_t>(level);
    TestMap map(width, 20);
    for (uint8_t& value : map.values) {
      const auto near_threshold = static_cast<uint8_t>(threshold + random() % 3 - 1);
      value = random() % 2 == 0 ? near_threshold : static_cast<uint8_t>(random());
    }
    CHECK(test::regions_match_flood_fill(map.view(), threshold));
  }
}

TEST_CASE("a box grows by area times ratio over perimeter") {
  TestMap map(200, 60);
  map.fill(Quad::around({100, 30}, {90, 0}, {0, 10}), 200);
  const std::vector<Quad> boxes = map.boxes({0.2F, 0.4F, 1.4F});
  REQUIRE(boxes.size() == 1);
  const float distance = 90 * 10 * 1.4F / 200;
  CHECK(boxes[0].corners[0].x == Approx(55 - distance));
  CHECK(boxes[0].corners[0].y == Approx(25 - distance));
  CHECK(boxes[0].corners[2].x == Approx(145 + distance));
  CHECK(boxes[0].corners[2].y == Approx(35 + distance));
}

TEST_CASE("a slanted region gets a slanted box") {
  const float angle = GENERATE(-0.7F, -0.2F, 0.05F, 0.5F);
  const Point direction = {std::cos(angle), std::sin(angle)};
  const Quad drawn = Quad::around({100, 100}, direction * 150, quarter_turn(direction) * 16);
  TestMap map(200, 200);
  map.fill(drawn, 255);
  const std::vector<Quad> boxes = map.boxes({0.2F, 0.8F, 0});
  REQUIRE(boxes.size() == 1);
  for (int i = 0; i < 4; ++i) CHECK(length(boxes[0].corners[i] - drawn.corners[i]) < 1);
}

TEST_CASE("a round region gets a level box, and a slanted square a slanted one") {
  const Point way = {std::cos(0.6F), std::sin(0.6F)};
  const auto rise_of_box = [](const TestMap& map) {
    return map.boxes({0.2F, 0.5F, 0}).at(0).across().y;
  };
  TestMap map(100, 100);
  map.fill(Quad::around({50, 50}, way * 30, quarter_turn(way) * 30), 255);
  CHECK(rise_of_box(map) > 10);
  // Cutting off its corners leaves an octagon, whose smallest rectangle is still slanted.
  for (uint32_t i = 0; i < map.values.size(); ++i) {
    const auto kept = [](uint32_t position) { return position >= 34 && position <= 66; };
    if (!kept(i % map.width) || !kept(i / map.width)) map.values[i] = 0;
  }
  CHECK(rise_of_box(map) == 0);
}

TEST_CASE("thin and faint regions are dropped") {
  TestMap map(200, 60);
  map.fill(Quad::around({100, 10}, {90, 0}, {0, 2}), 255);
  map.fill(Quad::around({100, 40}, {90, 0}, {0, 10}), 100);
  CHECK(map.boxes({0.2F, 0.40F, 1.4F}).empty());
  CHECK(map.boxes({0.2F, 0.39F, 1.4F}).size() == 1);
}

TEST_CASE("the map's scale keeps text legible") {
  const auto scale = [](uint32_t width, uint32_t height) {
    return layout_for_page(width, height, false).scale;
  };
  CHECK(scale(760, 1000) == 1);
  CHECK(scale(1920, 1080) == 1);
  CHECK(scale(1080, 50000) == 1);
  CHECK(scale(4800, 32) == 1);
  CHECK(scale(4000, 3000) == Approx(0.4));
  CHECK(scale(65, 11) == 2);
}

TEST_CASE("DET looks again only where there is fine detail that no line explains") {
  constexpr uint32_t kSide = 2000;
  std::vector<uint8_t> pixels(size_t{kSide} * kSide, 230);
  const auto stripes = [&](uint32_t top, uint32_t period, uint8_t ink) {
    for (uint32_t y = top; y < top + 8; ++y) {
      for (uint32_t x = 500; x < 700; x += period) pixels[y * kSide + x] = ink;
    }
  };
  stripes(100, 40, 0);   // a table's rules
  stripes(400, 3, 210);  // grain
  stripes(800, 3, 0);
  stripes(1200, 3, 0);
  stripes(1600, 3, 0);
  Picture picture;
  REQUIRE(to_picture({sizeof(ocrc_image), kSide, kSide, kSide, OCRC_PIXELS_GREY8, pixels.data(),
                      pixels.size()},
                     picture) == OCRC_OK);
  const auto line_at = [&](float y, float legibility) {
    Line line{&picture, Quad::around({600, y + 4}, {220, 0}, {0, 30}), {}};
    line.reading.legibility = legibility;
    return line;
  };
  const Line lines[] = {line_at(800, 0.99F), line_at(1200, 0.4F)};

  const auto holds = [](const MapLayout& area, Point point) {
    const Point offset = point - area.origin;
    return Interval{0, static_cast<float>(area.width)}.holds(offset.x) &&
           Interval{0, static_cast<float>(area.height)}.holds(offset.y);
  };

  SmallPrintFinder finder;
  REQUIRE(finder.find_areas(picture, 0.5F, {lines, 2}, true, 1) == OCRC_OK);
  // The two lie near enough to share a run.
  REQUIRE(finder.areas().size() == 1);
  const MapLayout area = finder.areas()[0];
  CHECK((holds(area, {470, 1170}) && holds(area, {730, 1640})));
  CHECK(!(holds(area, {600, 1100}) || holds(area, {300, 1200}) || holds(area, {900, 1200})));
  REQUIRE(finder.find_areas(picture, 1, {lines, 2}, true, 1) == OCRC_OK);
  CHECK(finder.areas().empty());
}

TEST_CASE("what DET finds again is read again only if it may be better") {
  constexpr uint32_t kSide = 2000;
  const std::vector<uint8_t> pixels(size_t{kSide} * kSide, 230);
  Picture picture;
  REQUIRE(to_picture({sizeof(ocrc_image), kSide, kSide, kSide, OCRC_PIXELS_GREY8, pixels.data(),
                      pixels.size()},
                     picture) == OCRC_OK);
  Vector<Line> lines;
  const auto add = [&](Point centre, Point across, float legibility) {
    Line line{&picture, Quad::around(centre, across, quarter_turn(unit(across)) * 24), {}};
    line.reading.legibility = legibility;
    line.reading.seen_count = legibility > 0 ? 5 : 0;
    REQUIRE(lines.push(line) == OCRC_OK);
  };
  add({600, 100}, {400, 0}, 0.99F);
  add({600, 200}, {400, 0}, 0.99F);
  add({600, 300}, {400, 0}, 0.92F);
  add({1500, 1500}, {0, 120}, 0.99F);  // a column of digits
  SmallPrintFinder finder;
  REQUIRE(finder.find_areas(picture, 0.5F, lines.view(), true, 1) == OCRC_OK);
  REQUIRE(finder.areas().size() == 1);
  CHECK(finder.areas()[0].origin.y > 1300);

  add({602, 101}, {400, 0}, 0);
  add({650, 200}, {500, 0}, 0);
  add({602, 301}, {400, 0}, 0);
  std::vector<float> read_again;
  for (const Line& line : finder.merge(4, lines)) read_again.push_back(line.box.centre().y);
  CHECK(read_again == std::vector<float>{200, 301});
  CHECK(lines.size() == 4);
}

TEST_CASE("a map of bits and its transpose agree with the bytes, at every size round a word") {
  std::minstd_rand random;
  BitMap bits;
  BitMap columns;
  for (const uint32_t width : {1, 63, 64, 65, 130}) {
    for (const uint32_t height : {1, 64, 131}) {
      std::vector<uint8_t> values(size_t{width} * height);
      std::ranges::generate(values, [&] { return static_cast<uint8_t>(random()); });
      REQUIRE(bits.set_where_over({values.data(), width, height, width}, 140) == OCRC_OK);
      REQUIRE(columns.transpose(bits) == OCRC_OK);
      int wrong = 0;
      for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
          const bool is_over = values[y * width + x] > 140;
          wrong += bits.at(x, y) != is_over || columns.at(y, x) != is_over ? 1 : 0;
        }
        wrong += bits.from(static_cast<int>(width), y) != 0 || bits.from(-64, y) != 0 ? 1 : 0;
      }
      CAPTURE(width, height);
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("tiles fit their budget, overlap, and supply every cell once") {
  const uint32_t max_cells = GENERATE(1U, 100U, 2500U);
  for (const MapLayout& layout : {MapLayout{1, {}, 1080, 50000}, MapLayout{1, {}, 4000, 3000},
                                  MapLayout{1, {}, 90000, 40}, MapLayout{1, {}, 30, 30}}) {
    const TileGrid grid = tile_grid(layout, 32, 32, max_cells);
    CHECK(grid.columns.size * grid.rows.size <= max_cells);
    const uint32_t half_overlap = max_cells >= 100 ? 2 : 0;
    for (const TileAxis& axis : {grid.columns, grid.rows}) {
      bool sound = axis.start(axis.count - 1) + axis.size == axis.total;
      for (uint32_t i = 1; i < axis.count; ++i) {
        sound = sound && axis.seam(i) > axis.seam(i - 1) &&
                axis.seam(i) >= axis.start(i) + half_overlap &&
                axis.seam(i) + half_overlap <= axis.start(i - 1) + axis.size;
      }
      CHECK(sound);
    }
  }
}

TEST_CASE("CTC merges repeats, and puts single spaces between characters only") {
  const test::PlanFile plan = test::ocr_plan();
  Alphabet alphabet;
  REQUIRE(alphabet.choose(*fb::GetPlan(plan.data())->ocr()->characters(), nullptr, nullptr) ==
          OCRC_OK);
  const CtcStep a = {1, 0.9F, 0};
  const CtcStep b = {2, 0.5F, 0};
  const CtcStep blank = {0, 0.9F, 0.09F};
  const CtcStep hint = {0, 0.8F, 0.11F};
  const CtcStep space = {9, 0.6F, 0.6F};
  Reading reading;
  const auto decode = [&](const std::vector<CtcStep>& steps) {
    Transcript transcript;
    const Status status =
        decode_ctc({steps.data(), steps.size()}, 1, alphabet, transcript, reading);
    return status == OCRC_OK ? std::string(transcript.text_of(reading)) : "failed";
  };
  CHECK(decode({a, a, blank, a, b}) == "aab");
  CHECK(decode({space, hint, a, hint, space, blank, space, b, space, hint}) == "a b");
  CHECK(reading.score == Approx(0.7));
  CHECK(decode({a, hint, a}) == "a a");
  CHECK(decode({blank, space}).empty());
  CHECK(decode({a, {10, 1, 0}}) == "failed");
  CHECK(decode({{1, NAN, 0}}) == "failed");
}

}  // namespace
}  // namespace ocrc::runtime
