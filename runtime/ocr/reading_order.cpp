#include "runtime/ocr/reading_order.h"

#include <algorithm>
#include <cmath>

#include "runtime/ocr/order/paragraphs.h"

namespace ocrc::runtime {
namespace {

// A line counts half towards the skew when it is this many radians off the rest.
constexpr float kSkewSpread = 0.03F;
constexpr int kSkewRounds = 3;

// In line heights.
constexpr float kSquare = 1.5F;  // a shorter line is one character, and runs no way
constexpr float kVerticalPitch = 3;
constexpr float kHeadingRatio = 1.6F;
constexpr float kIndent = 0.6F;
constexpr float kShortLine = 1.5F;
// In line pitches.
constexpr float kParagraphGap = 1.35F;
constexpr float kTableGap = 2.3F;

Point turned(Point direction, int quarters) {
  for (int i = 0; i < (quarters & 3); ++i) direction = quarter_turn(direction);
  return direction;
}

// The quarters by which `direction` is turned clockwise from `across`.
int quadrant_of(Point direction, Point across) {
  return runtime::quadrant_of({dot(direction, across), dot(direction, quarter_turn(across))});
}

bool is_vertical_order(Order order) {
  return order == Order::kVerticalRightToLeft || order == Order::kVerticalLeftToRight;
}

// Whether the line is vertical text if it runs down the page, rather than text on its side.
bool may_be_vertical(const Item& item, Order order) {
  return is_vertical_order(order) ||
         (item.cues.script == TextCues::Script::kCjk && !item.cues.single);
}

// The way that the page's rows run, as a unit vector. Short boxes snap to the pixel grid, so the
// long ones decide the skew; a slanted stamp or watermark is outvoted.
Point page_direction(Span<const PageLine> lines, Span<Item> items, int page_turn, Order order) {
  Point across = turned({1, 0}, page_turn);
  std::array<float, 4> votes{};
  for (Item& item : items) {
    const Quad& box = lines[item.line].box;
    const int quadrant = quadrant_of(box.across(), across);
    item.key = length(box.across()) / std::max(length(box.down()), 1.0F);
    votes[quadrant == 1 && may_be_vertical(item, order) ? 0 : quadrant] += item.key;
  }
  across = turned(across, winning_quadrant(votes));
  for (int round = 0; round < kSkewRounds; ++round) {
    Point sum;
    for (const Item& item : items) {
      Point direction = lines[item.line].box.across();
      direction = turned(direction, -quadrant_of(direction, across));
      const float run = std::max(dot(direction, across), 1.0F);
      const float off = round == 0 ? 0 : dot(direction, quarter_turn(across)) / (run * kSkewSpread);
      sum = sum + direction * (item.key / (1 + off * off));
    }
    if (length(sum) > 0) across = sum * (1 / length(sum));
  }
  return across;
}

bool reads_from_right(Span<const PageLine> lines, Span<Item> items) {
  float balance = 0;
  for (const Item& item : items) {
    const float width = length(lines[item.line].box.across());
    if (item.cues.script == TextCues::Script::kRightToLeft) {
      balance += width;
    } else if (!item.cues.number) {
      balance -= width;
    }
  }
  return balance > 0;
}

// Unlike the upright label of a table's row, a vertical text has lines side by side.
bool has_vertical_neighbours(Span<Item> items) {
  const Item* previous = nullptr;
  for (const Item& item : items) {
    if (!item.vertical) continue;
    if (previous != nullptr && std::hypot(item.left - previous->left, item.y - previous->y) <
                                   2 * kVerticalPitch * item.height) {
      return true;
    }
    previous = &item;
  }
  return false;
}

bool is_vertical_zone(float key) { return static_cast<uint32_t>(key) % 2 == 1; }

// Keys the lines by their zone. From the top of the page, zones of horizontal and of vertical text
// take turns, so a heading comes before the columns under it.
void find_zones(Span<const PageLine> lines, Span<Item> items, Order order) {
  float vertical_length = 0;
  float horizontal_length = 0;
  for (const Item& item : items) {
    (item.vertical ? vertical_length : horizontal_length) += length(lines[item.line].box.across());
  }
  const bool forced = is_vertical_order(order);
  const bool mostly_vertical = forced || vertical_length > horizontal_length;
  if (vertical_length == 0 || !(mostly_vertical || has_vertical_neighbours(items))) {
    for (Item& item : items) item.key = forced ? 1.0F : 0.0F;
    return;
  }
  // A line of one character must come after the longer ones that start level with it.
  for (Item& item : items) item.key = item.vertical ? item.y - item.height : item.y;
  sort_by_key(items);
  float zone = 0;
  float bottom = 0;  // of the vertical zone
  bool side_by_side = false;
  for (Item& item : items) {
    const bool square = !item.vertical && item.right - item.left < kSquare * item.height;
    const bool beside = is_vertical_zone(zone) && item.y < bottom;
    const bool joins = item.vertical || (square && (beside || forced));
    if (joins != is_vertical_zone(zone) && !beside) {
      ++zone;
      bottom = item.y;
    }
    item.key = joins || !beside ? zone : zone + 1;
    side_by_side = side_by_side || (beside && !joins);
    if (joins) {
      bottom = std::max(bottom, item.y - item.height / 2 + length(lines[item.line].box.across()));
    }
  }
  if (mostly_vertical || !side_by_side) return;
  // A vertical inset must not part the horizontal text that runs past it.
  for (Item& item : items) item.key = is_vertical_zone(item.key) ? 1.0F : 0.0F;
}

bool opens_block(Span<Item> row, Span<Item> above, float pitch) {
  const Item& line = row[0];
  const Item& last = above[0];
  if (line.flow == Flow::kContinues && row.size() == 1) return false;
  const auto [low, high] = std::minmax(line.height, last.height);
  const float gap = (line.y - last.y) / std::max(pitch, low);
  if (row.size() > 1 && above.size() > 1) return gap > kTableGap;
  const bool indented = row.size() == 1 && last.flow >= Flow::kWraps &&
                        line.left > last.left + kIndent * low &&
                        line.right > last.right + kShortLine * low;
  return gap > kParagraphGap || high > kHeadingRatio * low || indented;
}

}  // namespace

// A picture's lines come after the row in which it stands, as blocks of their own.
Status LineSorter::read_rows(Span<Item> region, float pitch, Vector<Place>& places) {
  number_rows(region);
  Span<Item> above;
  for (size_t i = 0; i < region.size();) {
    const Span<Item> row = row_at(region, i);
    i += row.size();
    sort_along_row(row);
    Place place{};
    if (!places.empty()) {
      place.block = places.back().block + (above.empty() || opens_block(row, above, pitch));
      place.row = places.back().row + 1;
    }
    above = row;
    for (const Item& item : row) {
      if (item.picture != 0) continue;
      OCRC_TRY(places.push({item.line, place.block, place.row, item.vertical}));
    }
    for (const Item& item : row) {
      if (item.picture == 0) continue;
      OCRC_TRY(read_rows(marks_.labels_of(item), pitch, places));
      above = {};
    }
  }
  return OCRC_OK;
}

Status LineSorter::read_zone(Span<Item> zone, bool find_columns, Marks& marks,
                             Vector<Place>& places) {
  for (Item& item : zone) item.opens_region = false;
  raise_drop_caps(zone);
  OCRC_TRY(marks.gather_labels(zone));
  number_rows(zone);
  Spacing spacing;
  OCRC_TRY(flow_finder_.find(zone, spacing));
  column_cutter_.begin(zone.size(), spacing, marks);
  for (size_t first = 0; first < zone.size();) {
    const Span<Item> region = region_at(zone, first);
    bool was_cut = false;
    if (find_columns) OCRC_TRY(column_cutter_.cut(region, was_cut));
    if (was_cut) continue;
    OCRC_TRY(read_rows(region, spacing.pitch, places));
    first += region.size();
  }
  return OCRC_OK;
}

Status LineSorter::sort(Span<const PageLine> lines, Span<const ocrc_mark> marks, int page_turn,
                        Order order, bool follows_shape, Vector<Place>& places) {
  places.clear();
  if (lines.empty()) return OCRC_OK;
  OCRC_TRY(items_.assign(lines.size(), {}));
  for (uint32_t i = 0; i < lines.size(); ++i) {
    items_[i].line = i;
    items_[i].cues = cues_of(lines[i].text);
  }
  const Point across = page_direction(lines, items_, page_turn, order);
  bool any_vertical = false;
  for (Item& item : items_) {
    item.vertical =
        may_be_vertical(item, order) && quadrant_of(lines[item.line].box.across(), across) == 1;
    any_vertical = any_vertical || item.vertical;
  }
  shape_.begin(lines, across);
  if (follows_shape) OCRC_TRY(shape_.fit(marks, items_));
  const Frame horizontal = {{reads_from_right(lines, items_) ? -1.0F : 1.0F, 0}, {0, 1}};
  const Frame vertical = {{0, 1}, {order == Order::kVerticalLeftToRight ? 1.0F : -1.0F, 0}};
  shape_.place(items_, horizontal);
  if (order == Order::kRows) return read_zone(items_, false, no_marks_, places);
  OCRC_TRY(marks_.place(marks, shape_, horizontal));
  if (order == Order::kAutomatic && !any_vertical) return read_zone(items_, true, marks_, places);

  find_zones(lines, items_, order);
  split_by_key(items_);
  for (size_t first = 0; first < items_.size();) {
    const Span<Item> zone = region_at(items_, first);
    const bool is_vertical = is_vertical_zone(zone[0].key);
    if (is_vertical) shape_.place(zone, vertical);
    OCRC_TRY(read_zone(zone, true, is_vertical ? no_marks_ : marks_, places));
    first += zone.size();
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
