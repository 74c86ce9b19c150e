// PNG, through libpng itself. Leptonica returns a blank picture for grey with a transparent
// colour, ignores such a colour in RGB, and lets libpng print to standard error.
#pragma once

#include <string_view>

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

// Grey of 8 or 16 bits, or 32-bit colour with or without alpha. Null for a damaged file.
PixPointer decode_png(std::string_view content);

}  // namespace ocrc::sdk
