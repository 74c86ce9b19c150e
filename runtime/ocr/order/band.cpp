#include "runtime/ocr/order/band.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

constexpr uint32_t kMinAddressLines = 3;
constexpr uint32_t kMaxAddressLines = 8;
constexpr uint32_t kMaxCellLines = 5;
// In line heights.
constexpr float kLongLine = 14;
constexpr float kPageColumn = 12;

// With no lower case to go by, nearly every line must be full.
bool is_prose(const Side& side) {
  return (side.continues >= 2 && 4 * side.continues >= side.lines) ||
         (side.wraps >= 2 && 5 * side.wraps >= 2 * side.lines && 5 * side.fills >= 3 * side.lines);
}

// Prose beside a list, a table or the last lines of a text. Labels and prices do not count: they
// stand beside the first line of a paragraph, or else beside every line.
bool runs_past(const Side& prose, const Side& other, uint32_t pairs) {
  if (!is_prose(prose) || prose.wraps < 4) return false;
  if (other.continues > 0 && other.lines <= 3) return true;
  if (other.beside_prose < 3 || 2 * other.beside_prose <= other.lines) return false;
  const bool is_table =
      2 * other.outer > other.lines && other.numbers < other.lines + other.outer_words;
  const bool is_surely_prose = prose.continues >= 5 && 4 * prose.wraps >= 3 * prose.lines &&
                               prose.length > kLongLine * static_cast<float>(prose.lines);
  if (is_table && is_surely_prose) return true;
  return 5 * pairs < 4 * std::min(prose.lines, other.lines + other.lines / 2) &&
         2 * other.labels < other.lines && (2 * other.numbers < other.lines || other.outer > 0);
}

// Long lines on both sides, which do not pair off as a table's cells would.
bool are_unpaired_lists(const Band& band) {
  const auto is_list = [](const Side& side) {
    return side.fills >= 2 && 2 * side.fills >= side.lines;
  };
  const bool staggered = 2 * band.pairs < std::min(band.left.lines, band.right.lines);
  const bool one_is_longer = band.tail >= 2 && band.pairs + band.tail == band.rows;
  return is_list(band.left) && is_list(band.right) && (staggered || one_is_longer);
}

// Names, and a house number or a postcode. A column of labels has no digits, and one of prices has
// no names.
bool is_address(const Side& side) {
  return side.lines >= kMinAddressLines && side.lines <= kMaxAddressLines &&
         side.stacked + 1 >= side.lines && side.labels <= 1 && side.numbers <= 2 &&
         2 * side.numbers < side.lines && side.with_digits > side.numbers &&
         3 * side.with_digits <= 2 * side.lines;
}

// Neither a form's labels nor a table's figures.
bool is_text(const Side& side) {
  return side.lines >= 3 && 3 * side.numbers <= side.lines && 4 * side.labels <= side.lines &&
         2 * side.with_colons < side.lines;
}

bool is_list(const Side& side) { return side.entries >= 2 && 3 * side.entries >= side.lines; }

bool is_index(const Side& side) {
  return side.rises >= 3 && 5 * side.rises >= 2 * side.lines && 5 * side.falls <= side.rises;
}

bool are_alike(float a, float b, float ratio) { return a < ratio * b && b < ratio * a; }

bool is_filled(const Side& side) { return side.fills >= 2 && 2 * side.numbers < side.lines; }

// The two halves of a page: equally wide, with lines that fill them, and close together.
bool have_one_measure(const Band& band) {
  const float width = band.left.xs.size();
  return width > kPageColumn * band.height && are_alike(width, band.right.xs.size(), 1.2F) &&
         band.right.xs.low - band.left.xs.high < width / 3 && is_filled(band.left) &&
         is_filled(band.right);
}

}  // namespace

void Side::set(const Item& item, const Item* opposite) {
  lines = 1;
  mid_line = item.mid_line;
  stacked = item.flow >= Flow::kStacked;
  fills = item.flow >= Flow::kFills;
  wraps = item.flow >= Flow::kWraps;
  continues = item.flow >= Flow::kContinues;
  with_digits = item.cues.has_digit;
  numbers = item.cues.number;
  with_colons = item.cues.has_colon;
  labels = item.cues.label;
  beside_prose = opposite == nullptr || opposite->flow >= Flow::kWraps;
  if (item.cues.rank >= TextCues::kFirstWordRank) first_rank = last_rank = item.cues.rank;
  length = (item.right - item.left) / (item.height + 1);
  breadth = item.right - item.left;
  xs = {item.left, item.right};
  ys = {item.y, item.y};
}

void Side::add(const Side& below) {
  if (below.lines == 0) return;
  lines += below.lines;
  outer += below.outer;
  outer_words += below.outer_words;
  mid_line += below.mid_line;
  stacked += below.stacked;
  fills += below.fills;
  wraps += below.wraps;
  continues += below.continues;
  with_digits += below.with_digits;
  numbers += below.numbers;
  with_colons += below.with_colons;
  labels += below.labels;
  entries += below.entries;
  headlines += below.headlines;
  beside_prose += below.beside_prose;
  rises += below.rises;
  falls += below.falls;
  if (below.first_rank != 0) {
    if (first_rank == 0) first_rank = last_rank = below.first_rank;
    rises += below.first_rank > last_rank;
    falls += below.first_rank < last_rank;
    last_rank = below.last_rank;
  }
  length += below.length;
  breadth = std::max(breadth, below.breadth);
  xs = {std::min(xs.low, below.xs.low), std::max(xs.high, below.xs.high)};
  ys = {std::min(ys.low, below.ys.low), below.ys.high};
}

void Band::add(const Band& below) {
  end = below.end;
  rows += below.rows;
  pairs += below.pairs;
  level += below.level;
  counted_across += below.counted_across;
  left.add(below.left);
  right.add(below.right);
  tail = below.pairs > 0 ? below.tail : tail + below.tail;
}

// A heading after a long line, or one long cell in a table, is not enough.
bool Band::has_flow() const {
  if (pairs == 0) return rows > 1 && left.fills + right.fills > 0;
  if (left.fills > 0 && right.fills > 0) return true;
  return left.continues + right.continues > 0 || 2 * (left.wraps + right.wraps) > pairs;
}

bool are_prose_columns(const Band& band) {
  // Wide spaces in justified text can line up by chance.
  if (3 * band.right.mid_line >= band.right.lines) return false;
  return (is_prose(band.left) && is_prose(band.right)) || are_unpaired_lists(band) ||
         runs_past(band.left, band.right, band.level) ||
         runs_past(band.right, band.left, band.level);
}

bool are_separate_texts(const Band& band, bool ruled) {
  const Side& left = band.left;
  const Side& right = band.right;
  if (3 * right.mid_line >= right.lines || 3 * band.counted_across > band.pairs) return false;
  if (is_list(left) && is_list(right)) return true;
  if (is_index(left) && is_index(right) && left.last_rank <= right.first_rank) return true;

  const uint32_t fewer = std::min(left.lines, right.lines);
  const bool staggered = fewer >= 5 && 2 * band.level + 2 < fewer;
  if (have_one_measure(band) && fewer >= 5) {
    if (std::min(left.wraps, right.wraps) >= 3 || 3 * band.level < 2 * fewer) return true;
  }
  if (staggered && fewer >= 10 &&
      std::min(left.breadth, right.breadth) > kPageColumn * band.height &&
      4 * (left.labels + right.labels) < fewer) {
    return true;
  }
  if (!is_text(left) || !is_text(right)) return false;
  const bool are_lone = 4 * (left.outer + right.outer) <= band.rows;
  const bool stacked = 3 * (left.stacked + right.stacked) >= 2 * (left.lines + right.lines);
  if (staggered && stacked && (are_lone || ruled)) return true;
  const bool one_is_longer =
      band.tail >= 3 && band.pairs + band.tail == band.rows && left.stacked + 1 >= left.lines;
  return are_lone && (ruled || one_is_longer) && fewer >= 4 &&
         are_alike(left.length * static_cast<float>(right.lines),
                   right.length * static_cast<float>(left.lines), 1.4F);
}

bool are_address_blocks(const Band& band) {
  const Side& right = band.right;
  if (!is_address(band.left) || band.left.outer > 0 || right.lines < 2) return false;
  const bool labelled = 2 * right.with_colons > right.lines && band.left.with_colons <= 1;
  return labelled || (is_address(right) && (right.outer == 0 || right.outer >= kMinAddressLines));
}

bool are_wrapped_cells(Span<const Band> bands) {
  size_t rows = 0;
  size_t even_starts = 0;
  size_t uneven_ends = 0;
  for (const Band& band : bands) {
    rows += band.rows;
    const bool centred = band.rows > 1 && band.left.lines > 0 && band.right.lines > 0 &&
                         std::abs(band.left.ys.middle() - band.right.ys.middle()) < band.height / 4;
    even_starts += band.starts_even || centred;
    uneven_ends += (band.starts_even || centred) && band.tail > 0 && &band != &bands.back();
  }
  const size_t count = bands.size();
  if (count < 3 || 4 * even_starts < 3 * count) return false;
  return rows <= 2 * count || (rows <= kMaxCellLines * count && 4 * uneven_ends >= count);
}

}  // namespace ocrc::runtime
