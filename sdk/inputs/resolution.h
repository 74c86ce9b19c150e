// How large a picture's pixels are on paper.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ocrc::sdk {

struct Exif;

constexpr double kPointsPerInch = 72;

// Pixels an inch, across and down. They differ slightly in a fax.
struct Resolution {
  double x;
  double y;
};

// As the file states it for the upright picture, by Leptonica's IFF_ number.
std::optional<Resolution> stated_resolution(std::string_view content, int format,
                                            uint64_t tiff_directory, const Exif& exif);

}  // namespace ocrc::sdk
