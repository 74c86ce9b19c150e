#include "runtime/ocr/order/shape.h"

namespace ocrc::runtime {
namespace {

// Lengths are in line heights.
constexpr float kLineNoise = 0.1F;
// A box snaps to the pixel grid unless its text rises by a few pixels.
constexpr float kSnappedNoise = 0.25F;
constexpr float kMarginNoise = 0.2F;
constexpr float kMarginStep = 0.5F;  // from one line's edge to the next one's
constexpr float kMarginGap = 3.5F;
constexpr float kMarginReach = 10;
constexpr float kLevel = 0.35F;  // boxes whose middles are nearer than this seem to share a row
constexpr float kSearchStep = 0.3F;
constexpr int kSearchSteps = 10;  // each way
constexpr float kNearMiss = 0.9F;
constexpr float kTellingLine = 14;
// In page widths: so much of such lines, near the top and near the bottom, leaves no doubt.
constexpr float kTellingLength = 0.7F;

// Slopes.
constexpr float kSteepest = 0.5F;
constexpr float kFirstDoubt = 0.1F;
constexpr float kUsualShear = 0.02F;

// In the units of Bend::misfit: what a richer shape must gain, and what a box in a row is worth.
constexpr float kLeastGain = 3;
constexpr float kLeastGainPerTie = 0.1F;
constexpr float kRowGain = 3;

constexpr size_t kLeastLines = 3;
constexpr size_t kMostLinesSearched = 300;
constexpr size_t kMaxNeighbours = 32;
constexpr size_t kTiesPerCurve = 6;

Point swapped(Point point) { return {point.y, point.x}; }

// The points along the middle of a line, from its start to its end.
class Spine {
 public:
  explicit Spine(const PageLine& line)
      : outline_(line.outline.size() < 4 ? Span<const Point>(line.box.corners, 4) : line.outline) {}

  [[nodiscard]] size_t size() const { return outline_.size() / 2; }
  Point operator[](size_t i) const { return (outline_[i] + under(i)) * 0.5F; }
  [[nodiscard]] float thickness() const { return length(outline_[size() / 2] - under(size() / 2)); }

 private:
  [[nodiscard]] Point under(size_t i) const { return outline_[outline_.size() - 1 - i]; }

  Span<const Point> outline_;
};

// Takes more terms only if they explain the ties clearly better.
bool improve(Bend& bend, Span<const Tie> ties, int terms) {
  const float goal =
      bend.misfit(ties) - kLeastGain - kLeastGainPerTie * static_cast<float>(ties.size());
  if (goal <= 0) return false;
  Bend richer = bend;
  richer.fit(ties, terms, kFirstDoubt);
  if (!(richer.misfit(ties) < goal)) return false;
  bend = richer;
  return true;
}

Point middle_of(const Item& item) { return {(item.left + item.right) / 2, item.y}; }

// A price hardly ever stands alone.
float worth_of_row(const Item& a, const Item& b) { return a.cues.number == b.cues.number ? 1 : 2; }

// From 0 to 1, for two items that are keyed by their level.
float levelness(const Item& upper, const Item& lower) {
  if (!are_apart(upper, lower)) return 0;
  const float off = (lower.key - upper.key) / (kLevel * std::min(upper.height, lower.height));
  return off < 1 ? 1 - off * off : 0;
}

// How well the items fall into rows. Sorts them by their level.
float row_gain(Span<Item> items, const Bend& rows) {
  for (Item& item : items) item.key = rows.level(middle_of(item));
  sort_by_key(items);
  float sum = 0;
  for (size_t i = 1; i < items.size(); ++i) {
    sum += worth_of_row(items[i - 1], items[i]) * levelness(items[i - 1], items[i]);
  }
  return kRowGain * sum;
}

// Whether many items, which are sorted from top to bottom, just miss the row of one beside them.
// Where no box slopes, two lists at different pitches are likelier than perspective.
bool rows_are_doubtful(Span<Item> items, bool only_prices) {
  float hits = 0;
  float misses = 0;
  for (size_t i = 1; i < items.size(); ++i) {
    const Item& upper = items[i - 1];
    const Item& lower = items[i];
    if (are_level(upper, lower)) {
      ++hits;
    } else if (are_apart(upper, lower) &&
               lower.y - upper.y < kNearMiss * std::min(upper.height, lower.height)) {
      const float worth = worth_of_row(upper, lower);
      if (worth > 1 || !only_prices) misses += worth;
    }
  }
  return misses > 2 && misses > hits;
}

}  // namespace

void PageShape::begin(Span<const PageLine> lines, Point across) {
  lines_ = lines;
  across_ = across;
  Interval xs;
  Interval ys;
  float fineness = 0;
  for (const PageLine& line : lines) {
    for (const Point corner : line.box.corners) {
      xs.include(dot(corner, across));
      ys.include(dot(corner, quarter_turn(across)));
    }
    fineness += 1 / std::max(Spine(line).thickness(), 1.0F);
  }
  line_height_ = static_cast<float>(lines.size()) / fineness;  // a mean that headlines hardly move
  middle_ = {xs.middle(), ys.middle()};
  half_size_ = {xs.size() / 2 + 1, ys.size() / 2 + 1};
  rows_ = Bend(half_size_);
  columns_ = Bend(swapped(half_size_));
}

Point PageShape::unturned(Point point) const {
  return Point{dot(point, across_), dot(point, quarter_turn(across_))} - middle_;
}

Point PageShape::flatten(Point point, const Frame& frame) const {
  point = unturned(point);
  point = {columns_.level(swapped(point)), rows_.level(point)};
  return {dot(point, frame.across), dot(point, frame.down)};
}

void PageShape::place(Span<Item> items, const Frame& frame) const {
  for (Item& item : items) {
    const Spine spine(lines_[item.line]);
    Interval xs;
    Interval ys;
    for (size_t i = 0; i < spine.size(); ++i) {
      const Point point = flatten(spine[i], frame);
      xs.include(point.x);
      ys.include(point.y);
    }
    item.height = spine.thickness();
    item.y = ys.middle();
    const bool crosswise = ys.size() > xs.size();
    item.stands_apart = crosswise && ys.size() > 2 * item.height;
    if (crosswise) {
      xs = {xs.middle() - item.height / 2, xs.middle() + item.height / 2};
      if (item.vertical) {  // it stands in the row of its first character
        item.y = ys.low + item.height / 2;
      } else {
        item.height = ys.size();
      }
    }
    item.left = xs.low;
    item.right = xs.high;
  }
  sort_from_top(items);
}

// Something straight on the paper, which runs along a row or down a column.
Status PageShape::add_stroke(Point from, Point to, float noise) {
  from = unturned(from);
  to = unturned(to);
  const Point run = {std::abs(to.x - from.x), std::abs(to.y - from.y)};
  if (run.y < kSteepest * run.x) return row_ties_.push({from, to, noise});
  if (run.x < kSteepest * run.y) return column_ties_.push({swapped(from), swapped(to), noise});
  return OCRC_OK;
}

Status PageShape::add_strokes(Span<const ocrc_mark> marks) {
  for (const PageLine& line : lines_) {
    const Spine spine(line);
    const size_t anchor = (spine.size() - 1) / 2;
    for (size_t i = 0; i < spine.size(); i += spine.size() / kTiesPerCurve + 1) {
      if (i == anchor) continue;
      const Point run = spine[i] - spine[anchor];
      const bool snapped = std::min(std::abs(run.x), std::abs(run.y)) < 0.1F;
      any_slopes_ = any_slopes_ || !snapped;
      const float noise = (snapped ? kSnappedNoise : kLineNoise) * (spine.thickness() + 1);
      OCRC_TRY(add_stroke(spine[anchor], spine[i], noise));
    }
  }
  for (const ocrc_mark& mark : marks) {
    if (mark.kind != OCRC_MARK_RULE) continue;
    const Quad box = quad_of(mark.box);
    const Point top = box.corners[1] - box.corners[0];
    const Point side = box.corners[3] - box.corners[0];
    const int long_side = dot(top, top) > dot(side, side) ? 1 : 3;
    OCRC_TRY(add_stroke(box.corners[0], box.corners[long_side], kSnappedNoise * line_height_));
  }
  return OCRC_OK;
}

// Follows each run of lines that start, or end, one under another. A line is tied to one far up
// its run, which `row` holds meanwhile: the next line is too near to show a slope.
Status PageShape::add_margins(Span<Item> items, float Item::* edge) {
  for (uint32_t i = 0; i < items.size(); ++i) {
    Item& item = items[i];
    item.row = i;
    for (uint32_t above = i; above-- > 0 && i - above < kMaxNeighbours;) {
      const Item& other = items[above];
      const float height = std::min(item.height, line_height_ * 2);
      if (item.y - other.y > kMarginGap * height) break;
      if (!(std::abs(item.*edge - other.*edge) < kMarginStep * height)) continue;
      item.row = item.y - items[other.row].y < kMarginReach * height ? other.row : above;
      const Item& top = items[item.row];
      OCRC_TRY(
          column_ties_.push({{top.y, top.*edge}, {item.y, item.*edge}, kMarginNoise * height}));
      break;
    }
  }
  return OCRC_OK;
}

// Short boxes tell their slope too roughly to bridge a wide gap. So this tries the perspectives
// near the present one, for that which best puts boxes into rows as well as fitting their slopes.
bool PageShape::search_rows(Span<Item> items, float handicap) {
  const Bend start = rows_;
  const float gain = row_gain(items, start);
  const float most_gain = gain + kRowGain * static_cast<float>(items.size());
  float best = gain - start.misfit(row_ties_.view()) + handicap;
  bool found = false;
  for (int top = -kSearchSteps; top <= kSearchSteps; ++top) {
    for (int bottom = -kSearchSteps; bottom <= kSearchSteps; ++bottom) {
      Bend rows = start;
      const float step = kSearchStep * line_height_;
      rows.lean(step * static_cast<float>(top), step * static_cast<float>(bottom));
      float score = -rows.misfit(row_ties_.view());
      if (score + most_gain <= best) continue;
      score += row_gain(items, rows);
      if (score <= best) continue;
      best = score;
      rows_ = rows;
      found = true;
    }
  }
  return found;
}

bool PageShape::slopes_leave_doubt() const {
  float telling[2] = {};
  for (const Tie& tie : row_ties_) {
    const float run = std::abs(tie.to.x - tie.from.x);
    if (run > kTellingLine * line_height_ && 3 * std::abs(tie.from.y) > half_size_.y) {
      telling[tie.from.y > 0] += run;
    }
  }
  return std::min(telling[0], telling[1]) < kTellingLength * 2 * half_size_.x;
}

Status PageShape::fit_rows(Span<Item> items) {
  const bool may_search = items.size() <= kMostLinesSearched && slopes_leave_doubt();
  // Rows are about square to the margins.
  const float shear = columns_.level({half_size_.x, 0});
  OCRC_TRY(row_ties_.push({{}, {half_size_.x, shear}, kUsualShear * half_size_.x}));

  bool bent = improve(rows_, row_ties_.view(), Bend::kStraight);
  const bool curled = improve(rows_, row_ties_.view(), Bend::kCurled);
  bent = bent || curled;
  if (may_search && (bent || rows_are_doubtful(items, !any_slopes_))) {
    bent = search_rows(items, bent ? 0 : kRowGain * (2 + static_cast<float>(items.size()) / 8)) ||
           bent;
  }
  if (!bent) return OCRC_OK;
  // The boxes that now seem to share a row settle the rest.
  row_gain(items, rows_);
  for (size_t i = 1; i < items.size(); ++i) {
    if (levelness(items[i - 1], items[i]) == 0) continue;
    OCRC_TRY(
        row_ties_.push({middle_of(items[i - 1]), middle_of(items[i]), kLineNoise * line_height_}));
  }
  rows_.fit(row_ties_.view(), curled ? Bend::kCurled : Bend::kStraight, 0);
  if (!curled) improve(rows_, row_ties_.view(), Bend::kCurled);
  return OCRC_OK;
}

Status PageShape::fit(Span<const ocrc_mark> marks, Span<Item> items) {
  if (items.size() < kLeastLines) return OCRC_OK;
  any_slopes_ = false;
  row_ties_.clear();
  column_ties_.clear();
  OCRC_TRY(add_strokes(marks));
  place(items, {});
  OCRC_TRY(add_margins(items, &Item::left));
  OCRC_TRY(add_margins(items, &Item::right));
  improve(columns_, column_ties_.view(), Bend::kStraight);
  return fit_rows(items);
}

}  // namespace ocrc::runtime
