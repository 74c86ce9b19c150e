// The first frame of a WebP file. Leptonica decodes it, but not from inside an animation.
#pragma once

#include <string_view>

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

// Null for a damaged file.
PixPointer decode_webp(std::string_view content);

}  // namespace ocrc::sdk
