// The first frame of a GIF, through giflib itself. Leptonica refuses an animation, and gives
// neither the size beforehand nor the transparent colour.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

// For a damaged file, these give zero or null.
std::pair<int64_t, int64_t> gif_size(std::string_view content);
PixPointer decode_gif(std::string_view content);

}  // namespace ocrc::sdk
