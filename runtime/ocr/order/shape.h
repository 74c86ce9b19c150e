// The shape of a page in its picture: its skew, its perspective and its curl.
#pragma once

#include "runtime/ocr/order/bend.h"
#include "runtime/ocr/order/item.h"

namespace ocrc::runtime {

// The axes of a text on the flattened page.
struct Frame {
  Point across{1, 0}, down{0, 1};
};

class PageShape {
 public:
  // Takes the page to be flat, with its rows running along this unit vector.
  void begin(Span<const PageLine> lines, Point across);
  // Finds how rows and columns bend. Leaves the items in any place and order.
  Status fit(Span<const ocrc_mark> marks, Span<Item> items);

  // Where a point of the picture lies in a frame.
  [[nodiscard]] Point flatten(Point point, const Frame& frame) const;
  // Gives the items their places in a frame, and sorts them from top to bottom.
  void place(Span<Item> items, const Frame& frame) const;

 private:
  [[nodiscard]] Point unturned(Point point) const;
  Status add_stroke(Point from, Point to, float noise);
  Status add_strokes(Span<const ocrc_mark> marks);
  Status add_margins(Span<Item> items, float Item::* edge);
  [[nodiscard]] bool slopes_leave_doubt() const;
  Status fit_rows(Span<Item> items);
  bool search_rows(Span<Item> items, float handicap);

  Span<const PageLine> lines_;
  Point across_, middle_, half_size_;
  float line_height_ = 0;
  bool any_slopes_ = false;
  Bend rows_;
  Bend columns_;  // with x and y swapped, as in its ties
  Vector<Tie> row_ties_, column_ties_;
};

}  // namespace ocrc::runtime
