#include "runtime/ocr/order/columns.h"

#include <algorithm>
#include <utility>

#include "runtime/ocr/order/paragraphs.h"
#include "runtime/ocr/order/sections.h"

namespace ocrc::runtime {
namespace {

// In line heights.
constexpr float kGutterOffset = 0.2F;
constexpr float kMinColumnWidth = 3;
constexpr float kWidestGutter = 5;
constexpr float kRuleReach = 2.5F;
constexpr float kCaptionDepth = 5;
constexpr float kCaptionRatio = 1.3F;
constexpr float kHeadlineRatio = 1.5F;

// Keeps the cost linear on any page. What is still uncut when this runs out is read in rows.
constexpr size_t kVisitsPerLine = 256;
constexpr size_t kMaxNeighbours = 32;

bool is_right_of(const Item& item, float x) { return item.left + item.right > 2 * x; }

bool crosses(const Item& item, float x) {
  return item.left < x && item.right > x && item.left + overhang_of(item) < x &&
         item.right - overhang_of(item) > x;
}

// Whether two entries side by side are of one list that runs across, or of two kinds of list.
bool count_across(const TextCues& left, const TextCues& right) {
  if (left.rank == 0 || right.rank == 0) return left.rank != right.rank;
  return right.rank >= left.rank && right.rank <= left.rank + 2;
}

// Leaves out the lines that cross the gutter.
Band measure_row(Span<Item> row, float x, float right_margin, float height) {
  Band band;
  band.height = height;
  const Item* left = nullptr;
  const Item* right = nullptr;
  const Item* left_entry = nullptr;
  for (Item& item : row) {
    if (crosses(item, x)) continue;
    const bool on_right = is_right_of(item, x);
    if (!on_right && item.cues.entry) left_entry = &item;
    const Item*& next = on_right ? right : left;
    const Item* outer = &item;
    if (next == nullptr || (on_right ? item.left < next->left : item.right > next->right)) {
      std::swap(next, outer);
    }
    Side& side = on_right ? band.right : band.left;
    if (item.height > kHeadlineRatio * height &&
        item.right - item.left > kMinColumnWidth * item.height) {
      ++side.headlines;
      band.has_headline = true;
    }
    if (outer != nullptr) {
      ++side.outer;
      side.outer_words += !outer->cues.number;
    }
    if (on_right && item.left < x + item.height) item.left_tried = true;
    if (!on_right && item.right > x - kMaxIndent * item.height) item.right_tried = true;
  }
  if (left == nullptr && right == nullptr) return band;
  if (left != nullptr) band.left.set(*left, right);
  if (right != nullptr) band.right.set(*right, left);
  // An entry's number may be found alone, but it has words after it.
  band.left.entries = left_entry != nullptr && (!left->cues.number || band.left.outer_words > 0);
  band.right.entries =
      right != nullptr && right->cues.entry && (!right->cues.number || band.right.outer_words > 0);
  band.level = left != nullptr && right != nullptr && are_level(*left, *right);
  band.counted_across = left_entry != nullptr && band.right.entries > 0 &&
                        count_across(left_entry->cues, right->cues);
  band.rows = 1;
  band.starts_even = left != nullptr && right != nullptr;
  band.starts_on_right = left == nullptr;
  band.pairs = band.starts_even;
  band.tail = !band.starts_even;
  if (right != nullptr && !right->cues.number) {
    const float indent = kMaxIndent * right->height;
    band.may_head_columns = right->left < x + indent || right->right < right_margin - indent;
  }
  return band;
}

bool opens_band(const Band& row, const Band& above) {
  if (row.left.continues + row.right.continues > 0) return false;
  // Cells that wrap may follow one another without a gap.
  const bool after_longer_cell =
      above.pairs == 0 && above.left.continues + above.right.continues > 0;
  return row.gap > kBandGap || (after_longer_cell && row.starts_even && !row.has_flow());
}

// What a rule must run over to end the columns. A column's own frame, or that of a picture that
// they wrap round, does not reach the lines on both sides.
Interval span_of_gutter(const Band& row, const Band& above, float x) {
  Interval span = {x - kRuleReach * row.height, x + kRuleReach * row.height};
  for (const Band* band : {&row, &above}) {
    if (band->left.lines > 0) span.include(band->left.xs.high);
    if (band->right.lines > 0) span.include(band->right.xs.low);
  }
  return span;
}

// A picture in the middle of one column: its lines go on across the picture, as they do over it
// and under it.
bool is_hole_in_lines(Span<Item> region, const Band& band) {
  if (band.end == region.size() ||
      band.right.xs.low - band.left.xs.high < kWidestGutter * band.height) {
    return false;
  }
  const Span<Item> top = row_at(region, band.first);
  const Item& below = region[band.end];
  return top.size() == 2 && std::min(top[0].flow, top[1].flow) >= Flow::kFills &&
         below.flow >= Flow::kStacked && crosses(below, band.left.xs.high);
}

Span<Item> neighbours_of(Span<Item> region, size_t index) {
  const size_t first = index - std::min(index, kMaxNeighbours);
  return {&region[first], std::min(region.size(), index + kMaxNeighbours) - first};
}

// Where a ragged column ends: at the longest of its lines near this one.
float ragged_edge(Span<Item> region, size_t index) {
  const Item& line = region[index];
  float edge = line.right;
  for (const Item& item : neighbours_of(region, index)) {
    if (item.left < line.right && item.right < edge + kMaxIndent * line.height) {
      edge = std::max(edge, item.right);
    }
  }
  return edge;
}

}  // namespace

void ColumnCutter::begin(size_t line_count, Spacing spacing, const Marks& marks) {
  body_ = spacing;
  marks_ = &marks;
  visits_left_ = kVisitsPerLine * line_count;
}

// Whether the columns go on past a line that crosses their gutter: a caption or a quotation that
// they wrap round, or two lines that were found as one.
bool ColumnCutter::is_passed(Span<Item> region, size_t index, float x, Interval columns,
                             Interval gutter) const {
  const Item& line = region[index];
  // A line that reaches one side only is the end of a ragged column, so `x` is off the gutter.
  if (gutter.size() == kInfinity || (line.left < gutter.low) != (line.right > gutter.high))
    return false;
  const bool is_small = line.picture != 0 || line.height < kCaptionRatio * body_.height;
  if (is_small &&
      marks_->has_inset({x - 1, x + 1}, {line.y - kCaptionDepth * body_.height, line.y}, x)) {
    return true;
  }
  bool goes_on[2][2] = {};  // by side, then over and under
  Flow flanks[2] = {};
  for (const Item& item : neighbours_of(region, index)) {
    const float distance = std::abs(item.y - line.y) / body_.pitch;
    if (distance > kFooterGap || crosses(item, x) || !columns.holds((item.left + item.right) / 2)) {
      continue;
    }
    const int side = is_right_of(item, x);
    if (item.flow >= Flow::kFills) goes_on[side][&item > &line] = true;
    if (distance < 1 && are_apart(item, line)) flanks[side] = std::max(flanks[side], item.flow);
  }
  const auto [weaker, stronger] = std::minmax(flanks[0], flanks[1]);
  if (weaker >= Flow::kStacked) return true;
  if (is_small && stronger >= Flow::kWraps && !line.mid_line && line.flow < Flow::kWraps)
    return true;
  return line.flow >= Flow::kStacked && line.drop < kBandGap * body_.pitch && goes_on[0][0] &&
         goes_on[0][1] && goes_on[1][0] && goes_on[1][1];
}

// The whole rows around `seed` that leave `x` clear, but for lines that the columns pass.
Span<Item> ColumnCutter::clear_rows(Span<Item> region, size_t seed, float x) const {
  Interval sides[2];  // of the prose next to the gutter
  const auto is_clear = [&](size_t index) {
    const Item& item = region[index];
    if (crosses(item, x)) {
      return is_passed(region, index, x, {sides[0].low, sides[1].high},
                       {sides[0].high, sides[1].low});
    }
    if (item.flow >= Flow::kWraps &&
        std::max(item.left - x, x - item.right) < kWidestGutter * item.height) {
      Interval& side = sides[is_right_of(item, x)];
      side.include(item.left);
      side.include(item.right);
    }
    return true;
  };
  size_t first = seed;
  size_t end = seed;
  while (end < region.size() && is_clear(end)) ++end;
  while (first > 0 && is_clear(first - 1)) --first;
  if (first > 0) first += row_at(region, first - 1).size() - 1;
  if (end < region.size()) {
    const uint32_t blocked = region[end].row;
    while (end > first && region[end - 1].row == blocked) --end;
  }
  return {region.data() + first, std::max(first, end) - first};
}

Status ColumnCutter::find_bands(Span<Item> region, size_t seed, float x) {
  const Span<Item> items = clear_rows(region, seed, x);
  visits_left_ -= std::min(visits_left_, items.size() + 1);
  bands_.clear();
  const float height = body_.height;
  Band above;
  float above_y = 0;
  for (size_t i = 0; i < items.size();) {
    const Span<Item> row = row_at(items, i);
    i += row.size();
    Band band = measure_row(row, x, margins_.high, height);
    if (band.rows == 0) continue;
    band.first = static_cast<uint32_t>(row.begin() - region.begin());
    band.end = static_cast<uint32_t>(row.end() - region.begin());
    if (!bands_.empty()) {
      const Interval gap = {above_y, row[0].y};
      band.gap = gap.size() / body_.pitch;
      band.under_rule = marks_->has_rule_across(span_of_gutter(band, above, x), gap);
      if (band.gap > kFooterGap &&
          marks_->has_inset(margins_, {gap.low + body_.pitch, gap.high - body_.pitch}, x)) {
        band.gap = kNextLine;
        band.under_rule = false;
      }
    }
    if (bands_.empty() || band.under_rule || opens_band(band, above)) {
      OCRC_TRY(bands_.push(band));
    } else {
      bands_.back().add(band);
    }
    above = band;
    above_y = row.back().y;
  }
  return OCRC_OK;
}

void ColumnCutter::judge_bands(Span<Item> region, size_t seed, float x, Gutter& best) const {
  const auto offer = [&](const Band& band, bool by_band) {
    const uint32_t wraps = band.left.wraps + band.right.wraps;
    const bool same_rows = band.first == best.first && band.end == best.end;
    if (same_rows ? wraps > best.wraps : band.end - band.first > best.end - best.first) {
      const auto [fewer, more] = std::minmax(band.left.wraps, band.right.wraps);
      best = {x,
              seed,
              band.first,
              band.end,
              wraps,
              band.left.xs.low,
              more > band.left.wraps,
              4 * fewer < more,
              by_band};
    }
  };
  for (size_t first = 0, end = 1; first < bands_.size(); first = end++) {
    while (end < bands_.size() && !opens_section(bands_.view(), end)) ++end;
    Span<const Band> section = trim_furniture({&bands_[first], end - first});
    if (const Span<const Band> prose = trim_to_prose(section); !prose.empty()) {
      const Band whole = sum_of(prose);
      if (is_hole_in_lines(region, whole)) continue;
      if (are_prose_columns(whole)) {
        offer(whole, are_wrapped_cells(prose));
        continue;
      }
    }
    section = trim_introduction(section);
    const Band whole = sum_of(section);
    if (whole.left.lines < 3 || whole.right.lines < 3) continue;
    const bool ruled = marks_->has_rule_down(
        {whole.left.xs.high - whole.height, whole.right.xs.low + whole.height}, whole.left.ys);
    if (are_separate_texts(whole, ruled) && !are_wrapped_cells(section)) offer(whole, false);
  }
  for (const Band& band : bands_) {
    if (band.right.xs.low < x + band.height && are_address_blocks(band)) offer(band, false);
  }
}

// Tries the white before each line, and after each line of prose.
Status ColumnCutter::find_gutter(Span<Item> region, Gutter& best) {
  margins_ = {};
  for (Item& item : region) {
    margins_.include(item.left);
    margins_.include(item.right);
    const bool is_short = item.right - item.left < kMinColumnWidth * item.height;
    item.left_tried = item.mid_line || (is_short && !item.cues.entry);
    item.right_tried = item.flow < Flow::kWraps;
  }
  for (const bool before : {true, false}) {
    for (size_t seed = 0; seed < region.size() && visits_left_ > 0; ++seed) {
      const Item& item = region[seed];
      if (before ? item.left_tried : item.right_tried) continue;
      const float edge = before ? item.left : ragged_edge(region, seed);
      if ((before ? edge - margins_.low : margins_.high - edge) < kMinColumnWidth * item.height)
        continue;
      const float x = edge + (before ? -kGutterOffset : kGutterOffset) * item.height;
      OCRC_TRY(find_bands(region, seed, x));
      judge_bands(region, seed, x, best);
    }
  }
  return OCRC_OK;
}

Status ColumnCutter::cut(Span<Item> region, bool& was_cut) {
  was_cut = false;
  if (visits_left_ < region.size()) return OCRC_OK;
  visits_left_ -= region.size();
  Gutter best;
  OCRC_TRY(find_gutter(region, best));
  if (best.first == best.end) {
    was_cut = cut_around_paragraphs(region, body_.pitch, *marks_);
    return OCRC_OK;
  }

  bands_.clear();
  if (best.by_band) OCRC_TRY(find_bands(region, best.seed, best.x));
  const Band* band = bands_.begin();
  // A paragraph that goes on under a chart or a table is finished first.
  uint32_t end = best.end;
  while (best.has_inset && end < region.size() && region[end].flow >= Flow::kWraps &&
         row_at(region, end).size() == 1) {
    ++end;
  }
  const bool right_first = end > best.end && best.prose_on_right;
  float part = 0;
  for (uint32_t i = 0; i < region.size(); ++i) {
    Item& item = region[i];
    const bool beside = i >= best.first && i < best.end;
    const bool opens = band != bands_.end() && band->first == i;
    if (opens) ++band;
    if (i == best.first || i == end || (opens && beside)) part += 3;
    item.key = part;
    if (!beside) continue;
    if (!crosses(item, best.x)) {
      if (is_right_of(item, best.x) != right_first) item.key = part + 1;
    } else if (item.left > best.margin + kMaxIndent * item.height) {
      item.key = part + 2;  // an inset comes after the columns that wrap round it
    }
  }
  split_by_key(region);
  was_cut = true;
  return OCRC_OK;
}

}  // namespace ocrc::runtime
