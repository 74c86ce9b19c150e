#include "runtime/ocr/picture.h"

#include <cinttypes>
#include <cstring>

namespace ocrc::runtime {
namespace {

static_assert(static_cast<int>(fb::PixelFormat::Rgb8) == OCRC_PIXELS_RGB8 &&
              static_cast<int>(fb::PixelFormat::Bgr8) == OCRC_PIXELS_BGR8 &&
              static_cast<int>(fb::PixelFormat::Rgba8) == OCRC_PIXELS_RGBA8 &&
              static_cast<int>(fb::PixelFormat::Bgra8) == OCRC_PIXELS_BGRA8);

uint8_t median_of_edge(const Picture& picture, uint32_t channel) {
  uint32_t counts[256] = {};
  for (uint32_t x = 0; x < picture.width; ++x) {
    ++counts[picture.at(x, 0)[channel]];
    ++counts[picture.at(x, picture.height - 1)[channel]];
  }
  for (uint32_t y = 0; y < picture.height; ++y) {
    ++counts[picture.at(0, y)[channel]];
    ++counts[picture.at(picture.width - 1, y)[channel]];
  }
  uint32_t value = 0;
  for (uint32_t seen = counts[0]; seen < picture.width + picture.height;) seen += counts[++value];
  return static_cast<uint8_t>(value);
}

}  // namespace

Status to_picture(const ocrc_image& image, Picture& picture) {
  uint32_t format = 0;  // a C caller's enum may hold anything
  std::memcpy(&format, &image.format, sizeof(format));
  if (format > OCRC_PIXELS_BGRA8) {
    return fail(OCRC_INVALID_ARGUMENT, "pixel format %u is unknown. Use an OCRC_PIXELS_ value.",
                format);
  }
  if (image.width == 0 || image.height == 0 || image.pixels == nullptr) {
    return fail(OCRC_INVALID_ARGUMENT, "the picture is empty. Set its width, height and pixels.");
  }
  if (image.width > OCRC_MAX_SIDE || image.height > OCRC_MAX_SIDE ||
      uint64_t{image.width} * image.height > OCRC_MAX_PIXELS) {
    return fail(OCRC_TOO_LARGE,
                "the picture is %ux%u; the limits are %u pixels, and %u a side. Shrink or cut it.",
                image.width, image.height, OCRC_MAX_PIXELS, OCRC_MAX_SIDE);
  }
  picture = {image.pixels, image.width, image.height, image.stride,
             static_cast<fb::PixelFormat>(format)};
  const uint32_t row = image.width * pixel_bytes(picture.format);
  if (picture.stride == 0) picture.stride = row;
  if (picture.stride < row) {
    return fail(OCRC_INVALID_ARGUMENT,
                "the picture's stride is %u bytes, but a row takes %u. Check its width and format.",
                image.stride, row);
  }
  const uint64_t needed = uint64_t{picture.stride} * (image.height - 1) + row;
  if (image.pixels_size < needed) {
    return fail(OCRC_INVALID_ARGUMENT,
                "the picture takes %" PRIu64
                " bytes, but pixels_size is %zu. Check its size, "
                "stride and format.",
                needed, image.pixels_size);
  }
  return OCRC_OK;
}

Status add_frame(const Picture& picture, Vector<uint8_t>& storage, Picture& framed) {
  const size_t channels = pixel_bytes(picture.format);
  const size_t stride = (size_t{picture.width} + 2) * channels;
  OCRC_TRY(storage.resize(stride * (size_t{picture.height} + 2)));
  uint8_t* const top = storage.data();
  for (uint32_t channel = 0; channel < channels; ++channel) {
    const uint8_t background = median_of_edge(picture, channel);
    for (size_t at = channel; at < stride; at += channels) top[at] = background;
  }
  for (uint32_t y = 0; y <= picture.height; ++y) {
    uint8_t* row = top + (size_t{y} + 1) * stride;
    std::memcpy(row, top, stride);
    if (y < picture.height) std::memcpy(row + channels, picture.at(0, y), picture.width * channels);
  }
  framed = {top, picture.width + 2, picture.height + 2, stride, picture.format};
  return OCRC_OK;
}

}  // namespace ocrc::runtime
