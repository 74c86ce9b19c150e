// Rows from top to bottom and each row from left to right, as seen with most of the text upright.
// A page that is skewed or turned therefore comes out in its own order.
#pragma once

#include <cstdint>

#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

// A line's place in the text's own frame.
struct Place {
  uint32_t line;
  float x, y;
  float height;
};

Status sort_for_reading(Span<const Line> lines, Vector<Place>& order);

}  // namespace ocrc::runtime
