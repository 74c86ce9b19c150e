#include "runtime/ocr/reading_order.h"

#include <algorithm>
#include <tuple>

namespace ocrc::runtime {
namespace {

// Two lines share a row when their centres are within this fraction of the lower height.
constexpr float kRowTolerance = 0.5F;
// A picture is taken to be upright unless clearly more of its text runs another way.
constexpr float kUprightAdvantage = 1.5F;

int quadrant_of(Point direction) {
  if (std::abs(direction.x) >= std::abs(direction.y)) return direction.x >= 0 ? 0 : 2;
  return direction.y >= 0 ? 1 : 3;
}

// The way that most of the text runs, as a unit vector. Short boxes snap to the pixel grid, so
// the long ones decide the skew.
Point text_direction(Span<const PageLine> lines) {
  float votes[4] = {};
  Point sums[4];
  for (const PageLine& line : lines) {
    const Point across = line.box.across();
    const int quadrant = quadrant_of(across);
    const float aspect = line.box.aspect();
    votes[quadrant] += aspect;
    sums[quadrant] = sums[quadrant] + across * aspect;
  }
  votes[0] *= kUprightAdvantage;
  const Point sum = sums[std::max_element(votes, votes + 4) - votes];
  return sum * (1 / length(sum));
}

}  // namespace

Status LineSorter::sort(Span<const PageLine> lines, int /*page_turn*/, Order /*order*/,
                        Vector<Place>& places) {
  OCRC_TRY(items_.resize(lines.size()));
  places.clear();
  if (lines.empty()) return OCRC_OK;
  const Point across = text_direction(lines);
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const Point centre = lines[i].box.centre();
    items_[i] = {i, dot(centre, across), dot(centre, quarter_turn(across)),
                 length(lines[i].box.down())};
  }
  const auto sort_by = [](float Item::* key, Item* begin, Item* end) {
    std::sort(begin, end, [key](const Item& a, const Item& b) {
      return std::tie(a.*key, a.line) < std::tie(b.*key, b.line);
    });
  };
  sort_by(&Item::y, items_.begin(), items_.end());
  for (Item* row = items_.begin(); row != items_.end();) {
    Item* end = row + 1;
    float y = row->y;  // the mean so far
    float height = row->height;
    for (; end != items_.end() && end->y - y < kRowTolerance * std::min(height, end->height);
         ++end) {
      const auto count = static_cast<float>(end - row + 1);
      y += (end->y - y) / count;
      height += (end->height - height) / count;
    }
    sort_by(&Item::x, row, end);
    const uint32_t number = places.empty() ? 0 : places.back().row + 1;
    for (; row != end; ++row) OCRC_TRY(places.push({row->line, 0, number, false}));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
