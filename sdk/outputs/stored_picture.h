// A page's picture, compressed in a way that both browsers and PDF readers take.
#pragma once

#include <ocrc.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::sdk {

enum class Encoding : uint8_t { kJpeg, kPng, kJpeg2000, kFax };

struct StoredPicture {
  Encoding encoding;
  std::string bytes;    // a whole file with no metadata; of a fax, its Group 4 data
  int channels = 0;     // of a JPEG: 1, 3, or 4 for Adobe's inverted CMYK
  int orientation = 1;  // as in EXIF: how it must be turned to be upright
  uint32_t width = 0;   // as stored; 0 if that follows from the page's size
  uint32_t height = 0;
  bool inverted = false;  // a fax whose black runs are white
};

// A JPEG or a PNG, which loses no pixel: the picture's own data where that will do, else `pixels`.
StoredPicture store_picture(std::string_view file_content, const ocrc_image& pixels);

}  // namespace ocrc::sdk
