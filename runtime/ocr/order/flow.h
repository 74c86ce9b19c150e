// Finds the lines that carry on from the line above, which is what sets prose apart from a table.
#pragma once

#include "runtime/ocr/order/item.h"

namespace ocrc::runtime {

// Of a zone's body text.
struct Spacing {
  float pitch = 0;  // from one line of a paragraph to the next
  float height = 0;
};

class FlowFinder {
 public:
  // Sets `flow`, `drop` and `mid_line` on items that are sorted from top to bottom.
  Status find(Span<Item> items, Spacing& spacing);

 private:
  Vector<Item> mended_;  // the items, each as wide as the line that it is a piece of
  Vector<float> reach_;  // for each item, the right end of the line that it is stacked under
};

}  // namespace ocrc::runtime
