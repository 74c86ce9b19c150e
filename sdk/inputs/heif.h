// HEIC and AVIF files, which share one container, HEIF. They are decoded by heif/module.h.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "sdk/inputs/pix.h"

namespace ocrc::sdk {

bool is_heif(std::string_view first_bytes);

// The number of each picture in the file. A damaged file has one, which cannot be decoded.
std::vector<uint64_t> heif_pictures(std::string_view content);

// Of the upright picture. Zero or null for a damaged one.
std::pair<int64_t, int64_t> heif_size(std::string_view content, uint64_t picture);
PixPointer decode_heif(std::string_view content, uint64_t picture);

}  // namespace ocrc::sdk
