// PNG stores each pixel as its difference from a guess, made from those to its left and above.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ocrc::sdk {

// In place, for pixels of one byte. Each row is the number of its filter, and then its pixels.
// False if there is no such filter.
bool undo_png_filters(uint8_t* rows, size_t width, size_t height);

}  // namespace ocrc::sdk
