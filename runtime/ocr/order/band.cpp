#include "runtime/ocr/order/band.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

constexpr uint32_t kMinAddressLines = 3;
constexpr uint32_t kMaxAddressLines = 8;
constexpr uint32_t kMaxCellLines = 5;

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
  return other.beside_prose >= 3 && 2 * other.beside_prose > other.lines &&
         5 * pairs < 4 * prose.lines && 2 * other.labels < other.lines &&
         (2 * other.numbers < other.lines || other.outer > 0);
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

}  // namespace

void Side::add(const Item& item, const Item* opposite) {
  ++lines;
  mid_line += item.mid_line;
  stacked += item.flow >= Flow::kStacked;
  fills += item.flow >= Flow::kFills;
  wraps += item.flow >= Flow::kWraps;
  continues += item.flow >= Flow::kContinues;
  with_digits += item.cues.has_digit;
  numbers += item.cues.number;
  with_colons += item.cues.has_colon;
  labels += item.cues.label;
  beside_prose += opposite == nullptr || opposite->flow >= Flow::kWraps;
}

void Side::add(const Side& side) {
  lines += side.lines;
  outer += side.outer;
  mid_line += side.mid_line;
  stacked += side.stacked;
  fills += side.fills;
  wraps += side.wraps;
  continues += side.continues;
  with_digits += side.with_digits;
  numbers += side.numbers;
  with_colons += side.with_colons;
  labels += side.labels;
  beside_prose += side.beside_prose;
}

void Band::add(const Band& below) {
  end = below.end;
  rows += below.rows;
  pairs += below.pairs;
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
         runs_past(band.left, band.right, band.pairs) ||
         runs_past(band.right, band.left, band.pairs);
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
    even_starts += band.starts_even;
    uneven_ends += band.starts_even && band.tail > 0 && &band != &bands.back();
  }
  const size_t count = bands.size();
  if (count < 3 || 4 * even_starts < 3 * count) return false;
  return rows <= 2 * count || (rows <= kMaxCellLines * count && 4 * uneven_ends >= count);
}

}  // namespace ocrc::runtime
