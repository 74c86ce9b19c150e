// Pixels in host memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/plan/frame_memory.h"
#include "runtime/plan/layout.h"

namespace ocrc::runtime {

constexpr uint32_t kMaxPlanes = 3;

struct Plane : PlaneShape {
  const uint8_t* bytes;
  size_t stride;        // from one row to the next
  size_t pixel_stride;  // from one pixel to the next

  [[nodiscard]] const uint8_t* at(uint32_t x, uint32_t y) const {
    return bytes + y * stride + x * pixel_stride;
  }
  // Packs every `step`-th pixel of a row, from (x, y) on, until `count` are copied.
  void copy_row(uint32_t x, uint32_t y, uint32_t step, uint32_t count, uint8_t* to) const;
};

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  fb::PixelFormat format = fb::PixelFormat::Grey8;
  fb::YuvEncoding encoding = fb::YuvEncoding::Bt601Full;
  Plane planes[kMaxPlanes] = {};        // the first plane_count(format) of them
  const FrameMemory* memory = nullptr;  // that may hold the pixels

  // The side of the squares of pixels that share a colour. Parts must be cut along them.
  [[nodiscard]] uint32_t block_side() const { return subsampling(plane_count(format) - 1); }
  // A view of the pixels in `region`, which is first cut to the picture and grown to start on a
  // block. It may have none.
  [[nodiscard]] Picture part(ocrc_region& region) const;
};

// Checks a caller's image, down to the size of its buffers.
Status to_picture(const ocrc_image& image, Picture& picture);

}  // namespace ocrc::runtime
