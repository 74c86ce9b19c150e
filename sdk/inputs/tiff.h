// The pages of a TIFF, through libtiff itself. Leptonica refuses tiles, inverts or turns some pages
// wrongly, and does not notice when they are cut short.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "sdk/inputs/pix.h"
#include "sdk/inputs/pixel_buffer.h"
#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {

// Where each page's directory lies, or 0 for a damaged page. The first page that is missing from a
// file counts, so that it is reported. Thumbnails and masks are not pages.
std::vector<uint64_t> tiff_directories(std::string_view content);

// Such a file, a DNG for one, is a TIFF whose only page is a preview of the sensor's data.
bool is_camera_raw(std::string_view content);

// For a damaged page, these give zero or null. The last two are of the upright page.
std::pair<int64_t, int64_t> tiff_page_size(std::string_view content, uint64_t directory);
Resolution tiff_page_resolution(std::string_view content, uint64_t directory);
PixPointer decode_tiff_page(std::string_view content, uint64_t directory);

// Nothing unless the page is black and white, upright and whole.
std::optional<PlainPixels> decode_plain_tiff_page(std::string_view content, uint64_t directory);

}  // namespace ocrc::sdk
