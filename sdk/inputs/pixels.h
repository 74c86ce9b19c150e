// From any of Leptonica's pixel formats to the two that go to the GPU.
#pragma once

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

// 8-bit grey when the picture has no colour, else 32-bit RGB. Transparent parts get a background
// that differs from what is drawn on them, so that white text survives as black text does.
PixPointer to_opaque_8_bit(PixPointer pix);

}  // namespace ocrc::sdk
