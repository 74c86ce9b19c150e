// Cuts a region of a page at a gutter: a strip of white with a text of its own on each side.
#pragma once

#include <cstddef>

#include "runtime/ocr/order/band.h"

namespace ocrc::runtime {

class ColumnCutter {
 public:
  // Starts on lines whose rows and flow are set.
  void begin(size_t line_count, float pitch);

  // Splits the region, at its tallest gutter, into the regions above, left, right and below. Leaves
  // it as it is if it has none.
  Status cut(Span<Item> region, bool& was_cut);

 private:
  struct Gutter {
    float x = 0;
    uint32_t first = 0, end = 0;  // the items beside it
    bool by_band = false;         // it parts a table's cells, so each band is cut alone
  };

  Status find_bands(Span<Item> region, size_t seed, float x);
  void judge_bands(float x, Gutter& best) const;

  float pitch_ = 0;
  float right_margin_ = 0;  // of the region being cut
  size_t visits_left_ = 0;
  Vector<Band> bands_;
};

}  // namespace ocrc::runtime
