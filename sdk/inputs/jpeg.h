// JPEG, through libjpeg itself. Leptonica lets it print to standard error, and neither it nor
// TurboJPEG tells a harmless oddity, which many cameras write, from lost pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "sdk/inputs/pix.h"
#include "sdk/inputs/pixel_buffer.h"

namespace ocrc::sdk {

// Zero for a damaged file.
std::pair<int64_t, int64_t> jpeg_size(std::string_view content);

// 8-bit grey or 32-bit colour. Null for a damaged file, even one that would decode in part.
PixPointer decode_jpeg(std::string_view content);

// Grey, I420 if that is how it is stored, or else RGBA. Nothing for CMYK or a damaged file.
std::optional<PlainPixels> decode_plain_jpeg(std::string_view content);

}  // namespace ocrc::sdk
