// A page's picture, compressed in a way that both browsers and PDF readers take.
#pragma once

#include <ocrc.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::sdk {

enum class Encoding : uint8_t { kJpeg, kPng };

struct StoredPicture {
  Encoding encoding;
  std::string bytes;    // a whole file
  int channels = 0;     // of a JPEG: 1, 3, or 4 for Adobe's inverted CMYK
  int orientation = 1;  // of a JPEG: its EXIF tag
};

// Never loses anything: it is the picture's own file where that will do, else `pixels` as PNG.
StoredPicture store_picture(std::string_view file_content, const ocrc_image& pixels);

}  // namespace ocrc::sdk
