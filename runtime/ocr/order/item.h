// A line in the frame of its text: x runs the way that a row is read, and y from row to row. So one
// set of rules serves skewed, turned, right-to-left and vertical pages.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/vector.h"
#include "runtime/ocr/geometry.h"
#include "runtime/ocr/order/text_cues.h"

namespace ocrc::runtime {

struct PageLine {
  Quad box;                   // as it was read: the top edge of a vertical line runs down the page
  std::string_view text;      // UTF-8, in visual or logical order; empty if it was not read
  Span<const Point> outline;  // of a curved line, as in ocrc_line; empty for a straight one
};

Quad quad_of(const ocrc_point (&box)[4]);

// How a line follows from the one above it, from the weakest sign of prose to the strongest.
enum class Flow : uint8_t {
  kNone,
  kStacked,    // close under it, and in line with it
  kFills,      // and that line is long, as it might also be in a table
  kWraps,      // and nothing speaks against prose
  kContinues,  // and this one starts in lower case
};

struct Item {
  uint32_t line;
  float key;  // for sort_by_key
  float left, right;
  float y;  // of its middle
  float height;
  float drop;  // from the line that it is stacked under
  uint32_t row;
  TextCues cues;
  uint16_t strip;   // while paragraphs are cut out
  uint8_t picture;  // from 1, if it stands for the lines in one
  Flow flow;
  bool in_sentence;  // one that has gone on in lower case, and does not end here
  bool mid_line;     // a piece, but not the first, of a line that DET broke at its spaces
  bool vertical;
  bool opens_region;  // the first of some lines that are read before any that follow them
  bool stands_apart;  // a picture, or a line on its side: it belongs to no row in particular
  bool left_tried, right_tried;  // as the edge of a gutter
};

// Whether two lines share a baseline, more nearly than lines in one row must.
bool are_level(const Item& a, const Item& b);

// Whether one ends before the other starts.
bool are_apart(const Item& a, const Item& b);

// A box is wider than its ink by about this much at each end.
float overhang_of(const Item& item);

// Ties go from top to bottom.
void sort_by_key(Span<Item> items);

void sort_from_top(Span<Item> items);
void sort_along_row(Span<Item> row);

// Sets `row`, counting from 0, on items that are sorted from top to bottom.
void number_rows(Span<Item> items);

// The items from `first` on that share its row.
Span<Item> row_at(Span<Item> items, size_t first);

// Sorts by key, and makes a region of the items with each key.
void split_by_key(Span<Item> items);

// The items from `first` to the end of its region.
Span<Item> region_at(Span<Item> items, size_t first);

}  // namespace ocrc::runtime
