// Where, along a gutter, a set of columns starts and ends.
#pragma once

#include "runtime/ocr/order/band.h"

namespace ocrc::runtime {

constexpr float kMaxIndent = 2.5F;  // in line heights

// In line pitches, from one row to the next. A blank line makes 2.
constexpr float kBandGap = 1.35F;
constexpr float kNextLine = 1.6F;
constexpr float kFooterGap = 2.3F;

Band sum_of(Span<const Band> bands);

// Whether the columns above this band end there.
bool opens_section(Span<const Band> bands, size_t index);

// Leaves out a running head and a footer.
Span<const Band> trim_furniture(Span<const Band> bands);
// Leaves out the titles and tables that lie along the same gutter. Empty if there is no prose.
Span<const Band> trim_to_prose(Span<const Band> bands);
// Leaves out what introduces two lists, which is no part of the first.
Span<const Band> trim_introduction(Span<const Band> bands);

}  // namespace ocrc::runtime
