// Pixels in host memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

struct Picture {
  const uint8_t* pixels = nullptr;
  uint32_t width = 0;
  uint32_t height = 0;
  size_t stride = 0;
  fb::PixelFormat format = fb::PixelFormat::Grey8;

  [[nodiscard]] const uint8_t* at(uint32_t x, uint32_t y) const {
    return pixels + y * stride + size_t{x} * pixel_bytes(format);
  }
};

// Checks a caller's image, down to the size of its buffer.
Status to_picture(const ocrc_image& image, Picture& picture);

// A copy, in `storage`, inside a one-pixel frame of the background's colour. The GPU repeats a
// picture's edge outwards, which without the frame would draw out letters that touch it.
Status add_frame(const Picture& picture, Vector<uint8_t>& storage, Picture& framed);

}  // namespace ocrc::runtime
