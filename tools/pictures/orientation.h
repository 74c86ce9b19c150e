// EXIF orientation: 1 is upright, and 2 to 8 are the other mirrorings and quarter turns.
#pragma once

#include <string_view>

#include "tools/pictures/pix.h"

namespace ocrc::tools {

// Of a JPEG, PNG or WebP file, by Leptonica's IFF_ number. 1 for any other format.
int exif_orientation(std::string_view content, int format);

PixPointer turn_upright(PixPointer pix, int orientation);

}  // namespace ocrc::tools
