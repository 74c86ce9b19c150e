// The PNG that scanners write: grey of 8 bits, opaque and not interlaced. libdeflate unpacks it
// several times faster than libpng's zlib, and the rows then stay where they are.
#pragma once

#include <optional>
#include <string_view>

#include "sdk/inputs/pixel_buffer.h"

namespace ocrc::sdk {

// Nothing for any other PNG, or one with anything odd about it. Its size has been checked.
std::optional<PlainPixels> decode_grey_png(std::string_view content);

}  // namespace ocrc::sdk
