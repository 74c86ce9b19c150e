// What a JPEG, PNG or WebP file says about its pixels.
#pragma once

#include <string_view>

#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {

struct Exif {
  int orientation = 1;      // from 1 to 8
  Resolution resolution{};  // zero when not stated
};

// By Leptonica's IFF_ number. Other formats, and files without EXIF, give the defaults.
Exif read_exif(std::string_view content, int format);

// The data of the first chunk of this name; empty if there is none.
std::string_view png_chunk(std::string_view content, std::string_view name);

// For a resolution unit of TIFF or EXIF: 2 is the inch and 3 the centimetre. Others give 0.
inline double units_per_inch(int unit) { return unit == 2 ? 1 : unit == 3 ? 2.54 : 0; }

}  // namespace ocrc::sdk
