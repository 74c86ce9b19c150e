// Memory for a page's pixels, which is kept for a later page. Fresh memory must be faulted in and
// cleared, and for a scan that takes as long as decoding it.
#pragma once

#include <ocrc.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace ocrc::sdk {

struct KeepForReuse {
  size_t capacity = 0;
  void operator()(uint8_t* bytes) const;
};

using PixelBuffer = std::unique_ptr<uint8_t[], KeepForReuse>;

// It may still hold an earlier page.
PixelBuffer take_pixel_buffer(size_t size);

// Pixels that were decoded straight to a format that the runtime reads.
struct PlainPixels {
  PlainPixels(uint32_t width, uint32_t height, ocrc_pixel_format format, size_t stride);

  uint8_t* row(size_t y) const { return buffer.get() + y * image.stride; }

  PixelBuffer buffer;
  ocrc_image image;
};

}  // namespace ocrc::sdk
