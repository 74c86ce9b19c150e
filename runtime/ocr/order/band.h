// What stands on the two sides of a gutter, and what kind of text that makes it.
#pragma once

#include <cstdint>

#include "runtime/ocr/order/item.h"

namespace ocrc::runtime {

// Counts of the lines on one side that are next to the gutter.
struct Side {
  uint32_t lines = 0;
  uint32_t outer = 0;  // those that are not next to it
  uint32_t mid_line = 0;
  uint32_t stacked = 0;
  uint32_t fills = 0;  // each kind of flow includes the stronger ones
  uint32_t wraps = 0;
  uint32_t continues = 0;
  uint32_t with_digits = 0;
  uint32_t numbers = 0;
  uint32_t with_colons = 0;
  uint32_t labels = 0;
  uint32_t beside_prose = 0;  // in a row where the other side is in mid-paragraph

  void add(const Item& item, const Item* opposite);
  void add(const Side& side);
};

// Rows along a gutter, with no gap between them that runs across both sides.
struct Band {
  uint32_t first = 0, end = 0;  // items of the region
  uint32_t rows = 0;
  uint32_t pairs = 0;  // rows with a line on each side
  uint32_t tail = 0;   // rows after the last pair
  float gap = 0;       // from the row above, in line pitches
  Side left, right;
  bool may_head_columns = false;  // its first row is no running head
  bool starts_even = false;       // its first row is a pair
  bool starts_on_right = false;   // its first row has nothing on the left

  void add(const Band& below);
  [[nodiscard]] bool has_flow() const;
};

bool are_prose_columns(const Band& band);
// Such as "Bill to" and "Ship to", or an address and a letter's date and reference.
bool are_address_blocks(const Band& band);
// A table whose cells are short paragraphs: they start together, but end where they will.
bool are_wrapped_cells(Span<const Band> bands);

}  // namespace ocrc::runtime
