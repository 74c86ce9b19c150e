// The pages of a TIFF. Leptonica decodes those with one sample a pixel. The rest go through libtiff
// itself: Leptonica refuses tiles, turns one orientation of colour pages wrongly, and does not
// notice when they are cut short.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "tools/pictures/pix.h"
#include "tools/pictures/resolution.h"

namespace ocrc::tools {

// At least 1. The first page that is missing from a damaged file counts, so that it is reported.
int count_tiff_pages(std::string_view content);

// For a damaged page, these give zero or null.
std::pair<int64_t, int64_t> tiff_page_size(std::string_view content, int page);
Resolution tiff_page_resolution(std::string_view content, int page);  // of the upright page
PixPointer decode_tiff_page(std::string_view content, int page);      // upright

}  // namespace ocrc::tools
