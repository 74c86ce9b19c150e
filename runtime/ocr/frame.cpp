#include "runtime/ocr/frame.h"

#include <cstring>

namespace ocrc::runtime {
namespace {

uint8_t median_of_edge(const Plane& plane, uint32_t channel) {
  uint32_t counts[256] = {};
  for (uint32_t x = 0; x < plane.width; ++x) {
    ++counts[plane.at(x, 0)[channel]];
    ++counts[plane.at(x, plane.height - 1)[channel]];
  }
  for (uint32_t y = 0; y < plane.height; ++y) {
    ++counts[plane.at(0, y)[channel]];
    ++counts[plane.at(plane.width - 1, y)[channel]];
  }
  uint32_t value = 0;
  for (uint32_t seen = counts[0]; seen < plane.width + plane.height;) seen += counts[++value];
  return static_cast<uint8_t>(value);
}

// Writes `plane` into the middle of a packed plane of a larger shape.
Plane frame_plane(const Plane& plane, const PlaneShape& shape, uint8_t* top) {
  const size_t channels = shape.pixel_bytes;
  const size_t stride = shape.row_bytes();
  const uint32_t frame = (shape.width - plane.width) / 2;
  for (uint32_t channel = 0; channel < channels; ++channel) {
    const uint8_t background = median_of_edge(plane, channel);
    for (size_t at = channel; at < stride; at += channels) top[at] = background;
  }
  for (uint32_t y = 1; y < shape.height; ++y) std::memcpy(top + y * stride, top, stride);
  for (uint32_t y = 0; y < plane.height; ++y) {
    plane.copy_row(0, y, 1, plane.width, top + (y + frame) * stride + frame * channels);
  }
  return {shape, top, stride, channels};
}

}  // namespace

Status add_frame(const Picture& picture, Vector<uint8_t>& storage, Picture& framed) {
  framed = picture;
  framed.width += 2 * picture.block_side();
  framed.height += 2 * picture.block_side();
  OCRC_TRY(storage.resize(
      static_cast<size_t>(picture_bytes(picture.format, framed.width, framed.height))));
  uint8_t* next = storage.data();
  for (uint32_t i = 0; i < plane_count(picture.format); ++i) {
    const PlaneShape shape = plane_shape(picture.format, i, framed.width, framed.height);
    framed.planes[i] = frame_plane(picture.planes[i], shape, next);
    next += shape.row_bytes() * shape.height;
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
