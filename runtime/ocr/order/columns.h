// Cuts a region of a page at a gutter: a strip of white with a text of its own on each side.
#pragma once

#include <cstddef>

#include "runtime/ocr/order/band.h"
#include "runtime/ocr/order/flow.h"
#include "runtime/ocr/order/marks.h"

namespace ocrc::runtime {

class ColumnCutter {
 public:
  // Starts on lines whose rows and flow are set.
  void begin(size_t line_count, Spacing spacing, const Marks& marks);

  // Splits the region, at its tallest gutter, into the regions above, left, right and below. Leaves
  // it as it is if it has none.
  Status cut(Span<Item> region, bool& was_cut);

 private:
  struct Gutter {
    float x = 0;
    size_t seed = 0;
    uint32_t first = 0, end = 0;  // the items beside it
    uint32_t wraps = 0;           // among the lines next to it
    float margin = 0;             // of the column on its left
    bool prose_on_right = false;  // more than on the left
    bool has_inset = false;       // the other side has hardly any
    bool by_band = false;         // it parts a table's cells, so each band is cut alone
  };

  bool is_passed(Span<Item> region, size_t index, float x, Interval columns, Interval gutter) const;
  Span<Item> clear_rows(Span<Item> region, size_t seed, float x) const;
  Status find_bands(Span<Item> region, size_t seed, float x);
  void judge_bands(Span<Item> region, size_t seed, float x, Gutter& best) const;
  Status find_gutter(Span<Item> region, Gutter& best);

  const Marks* marks_ = nullptr;
  Spacing body_;
  Interval margins_;  // of the region being cut
  size_t visits_left_ = 0;
  Vector<Band> bands_;
};

}  // namespace ocrc::runtime
