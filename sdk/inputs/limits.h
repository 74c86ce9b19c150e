// The largest picture that the runtime reads.
#pragma once

#include <ocrc.h>

#include <algorithm>
#include <string_view>

#include "sdk/support/messages.h"

namespace ocrc::sdk {

class TooManyPixels : public Error {
 public:
  using Error::Error;
};

// In floating point, since a file may state any size at all.
inline void check_pixel_limits(std::string_view name, double width, double height,
                               std::string_view remedy) {
  if (width * height > OCRC_MAX_PIXELS || std::max(width, height) > OCRC_MAX_SIDE) {
    throw TooManyPixels(
        std::format("{}: {:.0f}x{:.0f} is past the limit of {} pixels, or {} on a side.\n  {}",
                    name, width, height, OCRC_MAX_PIXELS, OCRC_MAX_SIDE, remedy));
  }
}

}  // namespace ocrc::sdk
