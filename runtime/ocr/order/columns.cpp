#include "runtime/ocr/order/columns.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// In line heights. A box is wider than its ink, so it may reach a little way over a gutter.
constexpr float kGutterOffset = 0.2F;
constexpr float kOverhang = 0.4F;
constexpr float kMaxIndent = 2.5F;
constexpr float kMinColumnWidth = 3;

// In line pitches, from one row to the next. A blank line makes 2.
constexpr float kBandGap = 1.35F;
constexpr float kFooterGap = 2.3F;
constexpr float kSectionGap = 3.6F;

// Keeps the cost linear on any page. What is still uncut when this runs out is read in rows.
constexpr size_t kVisitsPerLine = 256;

bool is_right_of(const Item& item, float x) { return item.left + item.right > 2 * x; }

bool crosses(const Item& item, float x) {
  const float overhang = kOverhang * std::min(item.height, item.right - item.left);
  return item.left + overhang < x && item.right - overhang > x;
}

// The whole rows around `seed` that leave `x` clear.
Span<Item> clear_rows(Span<Item> region, size_t seed, float x) {
  size_t first = seed;
  size_t end = seed;
  while (first > 0 && !crosses(region[first - 1], x)) --first;
  while (end < region.size() && !crosses(region[end], x)) ++end;
  if (first > 0) first += row_at(region, first - 1).size() - 1;
  if (end < region.size()) {
    const uint32_t blocked = region[end].row;
    while (end > first && region[end - 1].row == blocked) --end;
  }
  return {region.data() + first, std::max(first, end) - first};
}

Band measure_row(Span<Item> row, float x, float right_margin) {
  Band band;
  const Item* left = nullptr;
  const Item* right = nullptr;
  for (Item& item : row) {
    if (is_right_of(item, x)) {
      if (right != nullptr) ++band.right.outer;
      if (right == nullptr || item.left < right->left) right = &item;
      if (item.left < x + item.height) item.tried = true;
    } else {
      if (left != nullptr) ++band.left.outer;
      if (left == nullptr || item.right > left->right) left = &item;
    }
  }
  if (left != nullptr) band.left.add(*left, right);
  if (right != nullptr) band.right.add(*right, left);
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

// A wide gap, as for a figure, or a heading that is too short to cross the gutter.
bool opens_section(Span<const Band> bands, size_t index) {
  const Band& band = bands[index];
  if (band.gap > kSectionGap) return true;
  if (band.rows > 1 || band.pairs > 0 || index + 1 == bands.size()) return false;
  const Side Band::* opposite = band.starts_on_right ? &Band::left : &Band::right;
  const Band& below = bands[index + 1];
  return (bands[index - 1].*opposite).wraps > 0 && (below.*opposite).wraps > 0 &&
         band.gap + below.gap > kSectionGap;
}

// A heading on each column, or the top of a second column that starts higher than the first. A
// line above both, on one side only, is a title.
bool belongs_to_columns(const Band& band, const Band& below) {
  if (!band.may_head_columns) return false;
  return band.pairs == 0 ? below.starts_on_right && below.gap < kFooterGap : band.rows == 1;
}

// Leaves out the titles, footers and tables that lie along the same gutter.
Span<const Band> trim_to_prose(Span<const Band> bands) {
  const auto is_footer = [&](size_t i) { return bands[i].rows == 1 && bands[i].gap > kFooterGap; };
  size_t first = 0;
  size_t end = bands.size();
  while (first < end && !bands[first].has_flow()) ++first;
  while (first < end && (!bands[end - 1].has_flow() || is_footer(end - 1))) --end;
  if (first == end) return {};
  if (first > 0 && belongs_to_columns(bands[first - 1], bands[first])) --first;
  while (end < bands.size() && bands[end].right.lines == 0 && bands[end].gap < kFooterGap &&
         (end + 1 < bands.size() || bands[end].left.stacked > bands[end].left.numbers)) {
    ++end;  // the rest of a longer first column
  }
  return {bands.data() + first, end - first};
}

}  // namespace

void ColumnCutter::begin(size_t line_count, float pitch) {
  pitch_ = pitch;
  visits_left_ = kVisitsPerLine * line_count;
}

Status ColumnCutter::find_bands(Span<Item> region, size_t seed, float x) {
  const Span<Item> items = clear_rows(region, seed, x);
  visits_left_ -= std::min(visits_left_, items.size() + 1);
  bands_.clear();
  Band above;
  for (size_t i = 0; i < items.size();) {
    const Span<Item> row = row_at(items, i);
    Band band = measure_row(row, x, right_margin_);
    band.first = static_cast<uint32_t>(row.begin() - region.begin());
    band.end = static_cast<uint32_t>(row.end() - region.begin());
    if (i > 0) band.gap = (row[0].y - items[i - 1].y) / pitch_;
    if (i == 0 || opens_band(band, above)) {
      OCRC_TRY(bands_.push(band));
    } else {
      bands_.back().add(band);
    }
    above = band;
    i += row.size();
  }
  return OCRC_OK;
}

void ColumnCutter::judge_bands(float x, Gutter& best) const {
  const auto offer = [&](const Band& band, bool by_band) {
    if (band.end - band.first > best.end - best.first) best = {x, band.first, band.end, by_band};
  };
  for (size_t first = 0, end = 1; first < bands_.size(); first = end++) {
    while (end < bands_.size() && !opens_section(bands_.view(), end)) ++end;
    const Span<const Band> section(&bands_[first], end - first);
    const Span<const Band> prose = trim_to_prose(section);
    if (prose.empty()) continue;
    Band whole = prose[0];
    for (size_t i = 1; i < prose.size(); ++i) whole.add(prose[i]);
    if (are_prose_columns(whole)) offer(whole, are_wrapped_cells(prose));
  }
  for (const Band& band : bands_) {
    if (are_address_blocks(band)) offer(band, false);
  }
}

Status ColumnCutter::cut(Span<Item> region, bool& was_cut) {
  was_cut = false;
  if (visits_left_ < region.size()) return OCRC_OK;
  visits_left_ -= region.size();
  float margin = region[0].left;
  right_margin_ = region[0].right;
  for (Item& item : region) {
    margin = std::min(margin, item.left);
    right_margin_ = std::max(right_margin_, item.right);
    item.tried = false;
  }
  Gutter best;
  size_t best_seed = 0;
  for (size_t seed = 0; seed < region.size() && visits_left_ > 0; ++seed) {
    const Item& item = region[seed];
    const float least = kMinColumnWidth * item.height;
    if (item.tried || item.mid_line) continue;
    if (item.left - margin < least || item.right - item.left < least) continue;
    const float x = item.left - kGutterOffset * item.height;
    OCRC_TRY(find_bands(region, seed, x));
    judge_bands(x, best);
    if (best.x == x) best_seed = seed;
  }
  if (best.first == best.end) return OCRC_OK;

  bands_.clear();
  if (best.by_band) OCRC_TRY(find_bands(region, best_seed, best.x));
  const Band* band = bands_.begin();
  float part = 0;
  for (uint32_t i = 0; i < region.size(); ++i) {
    const bool beside = i >= best.first && i < best.end;
    const bool opens = band != bands_.end() && band->first == i;
    if (opens) ++band;
    if (i == best.first || i == best.end || (opens && beside)) part += 2;
    region[i].key = beside && is_right_of(region[i], best.x) ? part + 1 : part;
  }
  split_by_key(region);
  was_cut = true;
  return OCRC_OK;
}

}  // namespace ocrc::runtime
