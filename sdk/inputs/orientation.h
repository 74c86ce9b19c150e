// EXIF orientation: 1 is upright, and 2 to 8 are the other mirrorings and quarter turns.
#pragma once

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

inline bool swaps_axes(int orientation) { return orientation >= 5 && orientation <= 8; }

PixPointer turn_upright(PixPointer pix, int orientation);

}  // namespace ocrc::sdk
