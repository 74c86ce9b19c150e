// Keeps paragraphs whole where no gutter parts them from what stands beside them.
#pragma once

#include "runtime/ocr/order/marks.h"

namespace ocrc::runtime {

// Moves each drop cap into the row of its first line. The items stay sorted from top to bottom.
void raise_drop_caps(Span<Item> items);

// Makes a region of each paragraph that reading by rows would break up: with a chart's labels, a
// note in the margin or the lines of another cell. Tells whether it found one.
bool cut_around_paragraphs(Span<Item> region, float pitch, const Marks& marks);

}  // namespace ocrc::runtime
