// YUV 4:2:0 frames, laid out as camera interfaces hand them over. Every buffer ends with its last
// sample, and every gap holds a value that would show.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "ocrc.h"

namespace ocrc::test {

enum class Planes : uint8_t {
  kInOneBuffer,
  kApart,
  kInterleaved,  // Android's YUV_420_888: NV12 or NV21, described as I420 with a pixel stride of 2
  kSpaced,       // I420 with a pixel stride of 2, in buffers of their own
};

struct FrameLayout {
  const char* name;
  ocrc_pixel_format format;
  Planes planes;
  uint32_t padding;  // bytes after each row of Y
};

inline constexpr FrameLayout kFrameLayouts[] = {
    {"NV12", OCRC_PIXELS_NV12, Planes::kInOneBuffer, 0},
    {"NV21", OCRC_PIXELS_NV21, Planes::kInOneBuffer, 0},
    {"I420", OCRC_PIXELS_I420, Planes::kInOneBuffer, 0},
    {"padded NV12", OCRC_PIXELS_NV12, Planes::kInOneBuffer, 11},
    {"padded I420", OCRC_PIXELS_I420, Planes::kInOneBuffer, 11},
    {"NV21 in two buffers", OCRC_PIXELS_NV21, Planes::kApart, 3},
    {"I420 in three buffers", OCRC_PIXELS_I420, Planes::kApart, 3},
    {"Android's U first", OCRC_PIXELS_NV12, Planes::kInterleaved, 64},
    {"Android's V first", OCRC_PIXELS_NV21, Planes::kInterleaved, 0},
    {"spaced I420", OCRC_PIXELS_I420, Planes::kSpaced, 1}};

class CameraFrame {
 public:
  // shade(x, y) gives a pixel's Y, U and V. A block of 2 x 2 takes its first pixel's U and V.
  template <typename Shade>
  CameraFrame(uint32_t width, uint32_t height, const FrameLayout& layout, Shade shade)
      : image_{sizeof(ocrc_image), width, height, 0, layout.format} {
    lay_out(layout);
    for (uint32_t y = 0; y < height; ++y) {
      for (uint32_t x = 0; x < width; ++x) {
        const std::array<uint8_t, 3> yuv = shade(x, y);
        *at(0, x, y) = yuv[0];
        if (x % 2 != 0 || y % 2 != 0) continue;
        *at(1, x / 2, y / 2) = yuv[1];
        *at(2, x / 2, y / 2) = yuv[2];
      }
    }
    describe(layout);
  }
  CameraFrame(const CameraFrame&) = delete;
  CameraFrame& operator=(const CameraFrame&) = delete;

  [[nodiscard]] ocrc_image image() const { return image_; }

 private:
  struct Component {
    size_t buffer;
    size_t offset;
    uint32_t stride;
    uint32_t pixel_stride;
  };

  uint8_t* at(size_t component, size_t x, size_t y) {
    const Component& where = components_[component];
    return &buffers_[where.buffer][where.offset + y * where.stride + x * where.pixel_stride];
  }

  void lay_out(const FrameLayout& layout) {
    const uint32_t columns = (image_.width + 1) / 2;
    const uint32_t rows = (image_.height + 1) / 2;
    const bool planar = layout.format == OCRC_PIXELS_I420;
    auto& [y, u, v] = components_;
    y = {0, 0, image_.width + layout.padding, 1};
    if (layout.planes == Planes::kInOneBuffer) {
      const uint32_t stride = planar ? (y.stride + 1) / 2 : std::max(y.stride, 2 * columns);
      u = v = {0, size_t{y.stride} * image_.height, stride, planar ? 1U : 2U};
      if (planar) v.offset += size_t{stride} * rows;
    } else {
      const uint32_t step = planar && layout.planes == Planes::kApart ? 1 : 2;
      u = v = {1, 0, columns * step + 2 * layout.padding, step};
      if (planar) v = {2, 0, u.stride + 5, step};
    }
    if (!planar) ++(layout.format == OCRC_PIXELS_NV12 ? v : u).offset;

    for (size_t i = 0; i < components_.size(); ++i) {
      std::vector<uint8_t>& buffer = buffers_[components_[i].buffer];
      buffer.resize(std::max(buffer.size(), components_[i].offset + extent(i)), 77);
    }
  }

  // From a component's first sample to its last.
  [[nodiscard]] size_t extent(size_t component) const {
    const Component& where = components_[component];
    const uint32_t block = component == 0 ? 1 : 2;
    return size_t{where.stride} * ((image_.height - 1) / block) +
           size_t{where.pixel_stride} * ((image_.width - 1) / block) + 1;
  }

  void describe(const FrameLayout& layout) {
    image_.pixels = buffers_[0].data();
    image_.pixels_size = buffers_[0].size();
    if (layout.padding != 0) image_.stride = components_[0].stride;
    if (layout.planes == Planes::kInOneBuffer) return;
    for (const size_t i : {1, 2}) {
      const Component& where = components_[i];
      image_.chroma[i - 1] =
          layout.planes == Planes::kApart
              ? ocrc_plane{buffers_[i].data(), buffers_[i].size(), where.stride}
              : ocrc_plane{at(i, 0, 0), extent(i), where.stride, where.pixel_stride};
    }
    if (layout.planes == Planes::kInterleaved) image_.format = OCRC_PIXELS_I420;
  }

  ocrc_image image_;
  std::array<Component, 3> components_{};
  std::array<std::vector<uint8_t>, 3> buffers_;
};

}  // namespace ocrc::test
