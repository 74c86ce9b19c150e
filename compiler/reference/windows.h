// Convolutions and pools as plain loops.
#pragma once

#include "compiler/ir/operations.h"
#include "compiler/reference/array.h"

namespace ocrc::compiler {

// Calls visit(tap, row, column) for each tap of an output pixel, inside the input or not.
template <typename Visit>
void for_each_tap(const Window& window, const Array& output, int pixel, const Visit& visit) {
  for (int tap = 0; tap < window.taps(); ++tap) {
    visit(tap,
          pixel / output.columns * window.stride[0] - window.pad[0] +
              tap / window.size[1] * window.dilation[0],
          pixel % output.columns * window.stride[1] - window.pad[1] +
              tap % window.size[1] * window.dilation[1]);
  }
}

void slide(const Conv& conv, const Array& input, Array& output);
void slide(const Depthwise& depthwise, const Array& input, Array& output);
void slide(const Pool& pool, const Array& input, Array& output);

}  // namespace ocrc::compiler
