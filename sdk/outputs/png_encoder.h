// Pixels to an opaque PNG, with the fewest bits a pixel that lose nothing.
#pragma once

#include <ocrc.h>

#include <string>

#include "sdk/outputs/geometry.h"

namespace ocrc::sdk {

// `decoded` is as a Picture's; alpha is ignored.
std::string encode_png(const ocrc_image& decoded);

// What lies in and just round `box`, turned upright from `turn` degrees. `image` is Grey8 or
// RGBA8.
std::string png_of_part(const ocrc_image& image, const Quad& box, uint32_t turn);

}  // namespace ocrc::sdk
