// JPEG, through TurboJPEG. Leptonica lets libjpeg print to standard error, and copies each pixel.
#pragma once

#include <string_view>

#include "tools/pictures/pix.h"

namespace ocrc::tools {

// 8-bit grey or 32-bit colour. Null for a damaged file, even one that would decode in part.
PixPointer decode_jpeg(std::string_view content);

}  // namespace ocrc::tools
