#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <vector>

#include "runtime/ocr/reading_order.h"

namespace ocrc::runtime {
namespace {

TEST_CASE("rows hold together on a skewed page") {
  const float angle = GENERATE(0.0F, 0.06F, -0.06F, 3.1F);
  const Point across = {std::cos(angle), std::sin(angle)};
  std::vector<PageLine> lines(12);
  for (uint32_t place = 0; place < 12; ++place) {
    const uint32_t row = place / 3;
    const Point centre = across * static_cast<float>(place % 3 * 400) +
                         quarter_turn(across) * static_cast<float>(row * 22 + place * 7 % 5);
    lines[place * 5 % 12].box = Quad::around(centre, across * 300, quarter_turn(across) * 20);
  }
  Vector<Place> order;
  REQUIRE(LineSorter().sort({lines.data(), lines.size()}, 0, Order::kRows, order) == OCRC_OK);
  for (uint32_t place = 0; place < 12; ++place) CHECK(order[place].line == place * 5 % 12);
}

}  // namespace
}  // namespace ocrc::runtime
