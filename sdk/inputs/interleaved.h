// A decoded picture as grey or RGBA, for code that cannot take a JPEG's planes as the runtime does.
#pragma once

#include <optional>

#include "sdk/inputs/pixel_buffer.h"

namespace ocrc::sdk {

class Interleaved {
 public:
  // Converts I420 that has three planes. Any other image is only referred to.
  explicit Interleaved(const ocrc_image& image);

  const ocrc_image& image() const { return converted_ ? converted_->image : given_; }

 private:
  const ocrc_image& given_;
  std::optional<PlainPixels> converted_;
};

}  // namespace ocrc::sdk
