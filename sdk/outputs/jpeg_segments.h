// A JPEG file taken apart, still compressed. No JPEG library gives out the coded data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ocrc::sdk {

struct JpegSegment {
  static constexpr uint8_t kBaselineFrame = 0xC0, kExtendedFrame = 0xC1, kFirstRestart = 0xD0,
                           kStartOfScan = 0xDA, kRestartInterval = 0xDD, kJfif = 0xE0,
                           kColourProfile = 0xE2, kAdobe = 0xEE;

  uint8_t marker;
  std::string_view body;
  std::string_view coded;  // what follows the start of a scan

  bool is_metadata() const { return marker >= kJfif; }  // no decoder needs these, but for Adobe's
};

// Those of the file's first picture. Phones put more pictures, or a video, after it.
std::vector<JpegSegment> jpeg_segments(std::string_view file);
std::string jpeg_file(const std::vector<JpegSegment>& segments);

// Only what decides how the picture looks stays: no EXIF, XMP, IPTC, comment or thumbnail.
std::string without_metadata(std::string_view jpeg);

}  // namespace ocrc::sdk
