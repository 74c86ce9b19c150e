// BMP. Leptonica decodes plain rows, but refuses the channel masks and run lengths that most
// editors write, and would decode a whole file to give its size.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

// For a damaged file, these give zero or null.
std::pair<int64_t, int64_t> bmp_size(std::string_view content);
PixPointer decode_bmp(std::string_view content);

}  // namespace ocrc::sdk
