#include "runtime/ocr/order/sections.h"

namespace ocrc::runtime {
namespace {

constexpr float kSectionGap = 3.6F;  // in line pitches

// Whether the two sides start, or end, within a line or two of each other.
bool is_square(const Band& band, float Interval::* end) {
  return std::abs(band.left.ys.*end - band.right.ys.*end) < kMaxIndent * band.height;
}

// A heading on each column, or the top of a second column that starts higher than the first. A
// line above both, on one side only, is a title.
bool belongs_to_columns(const Band& band, const Band& below) {
  if (!band.may_head_columns) return false;
  return band.pairs == 0 ? below.starts_on_right && below.gap < kFooterGap : band.rows == 1;
}

// Too much for a title or a footer, and not in rows as a table is; or a headline on each side.
bool is_part_of_columns(Span<const Band> bands) {
  if (bands.empty()) return false;
  const Band whole = sum_of(bands);
  return (whole.rows >= 4 && 2 * whole.level < whole.rows) ||
         (whole.left.headlines > 0 && whole.right.headlines > 0);
}

bool is_page_number(const Side& side) {
  return side.stacked <= (side.outer > 0 ? 0 : side.numbers);
}

}  // namespace

Band sum_of(Span<const Band> bands) {
  Band whole = bands[0];
  for (size_t i = 1; i < bands.size(); ++i) whole.add(bands[i]);
  return whole;
}

// A rule, a headline under a finished story, a wide gap as for a figure, or a heading that is too
// short to cross the gutter. Gaps in two columns can also meet by chance, but then the columns
// neither stop nor start together.
bool opens_section(Span<const Band> bands, size_t index) {
  const Band& band = bands[index];
  const Band& above = bands[index - 1];
  if (band.under_rule) return true;
  if (band.has_headline && band.gap > kNextLine && above.left.stacked > 0 &&
      above.right.stacked > 0 && is_square(above, &Interval::high)) {
    return true;
  }
  if (band.gap > kSectionGap) {
    return band.gap > 2 * kSectionGap || (index == 1 && !above.has_headline) ||
           index + 1 == bands.size() || is_square(above, &Interval::high) ||
           is_square(band, &Interval::low);
  }
  if (band.rows > 1 || band.pairs > 0 || index + 1 == bands.size()) return false;
  const Side Band::* opposite = band.starts_on_right ? &Band::left : &Band::right;
  const Band& below = bands[index + 1];
  return (above.*opposite).wraps > 0 && (below.*opposite).wraps > 0 && below.starts_even &&
         band.gap + below.gap > kSectionGap;
}

Span<const Band> trim_furniture(Span<const Band> bands) {
  size_t first = 0;
  size_t end = bands.size();
  if (end > 1 && bands[0].rows == 1 && !bands[0].has_headline && bands[1].gap > kFooterGap) ++first;
  while (end > first + 1 && bands[end - 1].rows == 1 && bands[end - 1].gap > kFooterGap) --end;
  return {bands.data() + first, end - first};
}

Span<const Band> trim_to_prose(Span<const Band> bands) {
  size_t first = 0;
  size_t end = bands.size();
  while (first < end && !bands[first].has_flow()) ++first;
  while (first < end && !bands[end - 1].has_flow()) --end;
  if (first == end) return {};
  if (is_part_of_columns({bands.data(), first})) first = 0;
  if (is_part_of_columns({bands.data() + end, bands.size() - end})) end = bands.size();
  if (first > 0 && belongs_to_columns(bands[first - 1], bands[first])) --first;
  while (end < bands.size() && bands[end].right.lines == 0 && bands[end].gap < kFooterGap &&
         (end + 1 < bands.size() || !is_page_number(bands[end].left))) {
    ++end;  // the rest of a longer first column
  }
  return {bands.data() + first, end - first};
}

Span<const Band> trim_introduction(Span<const Band> bands) {
  size_t first = 0;
  while (first + 1 < bands.size() && bands[first].right.lines == 0) ++first;
  return {bands.data() + first, bands.size() - first};
}

}  // namespace ocrc::runtime
