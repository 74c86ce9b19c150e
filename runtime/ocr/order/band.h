// What stands on the two sides of a gutter, and what kind of text that makes it.
#pragma once

#include <cstdint>

#include "runtime/ocr/order/item.h"

namespace ocrc::runtime {

// The lines on one side that are next to the gutter.
struct Side {
  uint32_t lines = 0;
  uint32_t outer = 0;        // those that are not next to it
  uint32_t outer_words = 0;  // and are no numbers
  uint32_t mid_line = 0;
  uint32_t stacked = 0;
  uint32_t fills = 0;  // each kind of flow includes the stronger ones
  uint32_t wraps = 0;
  uint32_t continues = 0;
  uint32_t with_digits = 0;
  uint32_t numbers = 0;
  uint32_t with_colons = 0;
  uint32_t labels = 0;
  uint32_t entries = 0;
  uint32_t headlines = 0;         // next to it or not
  uint32_t beside_prose = 0;      // in a row where the other side is in mid-paragraph
  uint32_t rises = 0, falls = 0;  // in the alphabet, from one line to the next
  uint16_t first_rank = 0, last_rank = 0;
  float length = 0;   // of them all, in line heights
  float breadth = 0;  // of the longest
  Interval xs, ys;    // of their ends, and of their middles

  void set(const Item& item, const Item* opposite);
  void add(const Side& below);
};

// Rows along a gutter, with no gap between them that runs across both sides.
struct Band {
  uint32_t first = 0, end = 0;  // items of the region
  uint32_t rows = 0;
  uint32_t pairs = 0;           // rows with a line on each side
  uint32_t level = 0;           // pairs that share a baseline
  uint32_t counted_across = 0;  // pairs such as "A." and "B."
  uint32_t tail = 0;            // rows after the last pair
  float gap = 0;                // from the row above, in line pitches
  float height = 0;             // of a line
  Side left, right;
  bool has_headline = false;      // in its first row
  bool under_rule = false;        // one that crosses the gutter
  bool may_head_columns = false;  // its first row is no running head
  bool starts_even = false;       // its first row is a pair
  bool starts_on_right = false;   // its first row has nothing on the left

  void add(const Band& below);
  [[nodiscard]] bool has_flow() const;
};

bool are_prose_columns(const Band& band);
// Lists, indexes, exercises and the like, whose lines owe nothing to those beside them. `ruled`
// tells of a rule down the gutter.
bool are_separate_texts(const Band& band, bool ruled);
// Such as "Bill to" and "Ship to", or an address and a letter's date and reference.
bool are_address_blocks(const Band& band);
// A table whose cells are short paragraphs: they start together, but end where they will.
bool are_wrapped_cells(Span<const Band> bands);

}  // namespace ocrc::runtime
