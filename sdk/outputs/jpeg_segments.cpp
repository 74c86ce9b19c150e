#include "sdk/outputs/jpeg_segments.h"

#include <algorithm>

#include "sdk/inputs/integers.h"

namespace ocrc::sdk {
namespace {

constexpr uint8_t kStartOfImage = 0xD8, kEndOfImage = 0xD9;

// Where the next marker that begins a segment or ends the picture lies, or else the file's end.
size_t next_marker(std::string_view file, size_t at) {
  for (; (at = file.find('\xFF', at)) < file.size() - 1; ++at) {
    const auto marker = static_cast<uint8_t>(file[at + 1]);
    const bool stands_alone = marker >= JpegSegment::kFirstRestart && marker <= kStartOfImage;
    if (marker > 1 && marker != 0xFF && !stands_alone) return at;
  }
  return file.size();
}

}  // namespace

std::vector<JpegSegment> jpeg_segments(std::string_view file) {
  std::vector<JpegSegment> segments;
  for (size_t at = next_marker(file, 0); at + 4 <= file.size();) {
    const auto marker = static_cast<uint8_t>(file[at + 1]);
    const size_t end = at + 2 + std::max(2U, big_endian_at(file, at + 2, 2));
    if (marker == kEndOfImage || end > file.size()) break;
    segments.push_back({marker, file.substr(at + 4, end - at - 4)});
    at = next_marker(file, end);
    if (marker == JpegSegment::kStartOfScan) segments.back().coded = file.substr(end, at - end);
  }
  return segments;
}

std::string jpeg_file(const std::vector<JpegSegment>& segments) {
  std::string file = "\xFF\xD8";
  for (const auto& [marker, body, coded] : segments) {
    const size_t size = body.size() + 2;
    file +=
        {'\xFF', static_cast<char>(marker), static_cast<char>(size >> 8), static_cast<char>(size)};
    file.append(body).append(coded);
  }
  return file += "\xFF\xD9";
}

std::string without_metadata(std::string_view jpeg) {
  constexpr size_t kJfifBeforeThumbnail = 12, kAdobeBytes = 12;
  std::vector<JpegSegment> kept;
  std::string jfif;
  for (JpegSegment segment : jpeg_segments(jpeg)) {
    const auto is = [&](uint8_t marker, std::string_view name) {
      return segment.marker == marker && segment.body.starts_with(name);
    };
    if (is(JpegSegment::kJfif, "JFIF") && jfif.empty()) {
      segment.body = jfif.append(segment.body.substr(0, kJfifBeforeThumbnail)).append(2, '\0');
    } else if (is(JpegSegment::kAdobe, "Adobe")) {
      segment.body = segment.body.substr(0, kAdobeBytes);
    } else if (segment.is_metadata() && !is(JpegSegment::kColourProfile, "ICC_PROFILE")) {
      continue;
    }
    kept.push_back(segment);
  }
  return jpeg_file(kept);
}

}  // namespace ocrc::sdk
