// Puts a page's lines in the order that a person reads them; see docs/reference/order.md.
#pragma once

#include <cstdint>

#include "runtime/base/vector.h"
#include "runtime/ocr/geometry.h"
#include "runtime/ocr/order/columns.h"
#include "runtime/ocr/order/flow.h"

namespace ocrc::runtime {

enum class Order : uint8_t { kAutomatic, kRows, kVerticalRightToLeft, kVerticalLeftToRight };

struct Place {
  uint32_t line;   // its index among the lines given
  uint32_t block;  // blocks and rows count from 0 through the page, in reading order
  uint32_t row;    // shared by the lines that stand side by side in a block
  bool vertical;
};

// Keeps its working memory from page to page.
class LineSorter {
 public:
  // `page_turn` is the number of quarters by which the page lies turned clockwise in the picture.
  // Unless `follows_shape`, rows are taken to be straight and parallel.
  Status sort(Span<const PageLine> lines, Span<const ocrc_mark> marks, int page_turn, Order order,
              bool follows_shape, Vector<Place>& places);

 private:
  Status read_rows(Span<Item> region, float pitch, Vector<Place>& places);
  Status read_zone(Span<Item> zone, bool find_columns, Marks& marks, Vector<Place>& places);

  Vector<Item> items_;
  PageShape shape_;
  Marks marks_;
  Marks no_marks_;  // for vertical text, and for plain rows
  FlowFinder flow_finder_;
  ColumnCutter column_cutter_;
};

}  // namespace ocrc::runtime
