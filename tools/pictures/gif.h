// The first frame of a GIF. Leptonica decodes it, but gives neither its size beforehand nor its
// transparent colour, so those come from giflib.
#pragma once

#include <string_view>

#include "tools/pictures/pix.h"

namespace ocrc::tools {

struct GifHeader {
  int width = 0;  // 0 for a damaged file
  int height = 0;
  int transparent_index = -1;
};

GifHeader read_gif_header(std::string_view content);

// Null for a damaged file.
PixPointer decode_gif(std::string_view content);

}  // namespace ocrc::tools
