// Pixels to an opaque PNG, with the fewest bits a pixel that lose nothing.
#pragma once

#include <ocrc.h>

#include <string>

namespace ocrc::sdk {

// `image` is Grey8 or RGBA8; alpha is ignored.
std::string encode_png(const ocrc_image& image);

}  // namespace ocrc::sdk
