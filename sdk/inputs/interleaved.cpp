#include "sdk/inputs/interleaved.h"

#include <turbojpeg.h>

#include <new>

namespace ocrc::sdk {

Interleaved::Interleaved(const ocrc_image& image) : given_(image) {
  if (image.format != OCRC_PIXELS_I420) return;
  const PlainPixels& rgba =
      converted_.emplace(image.width, image.height, OCRC_PIXELS_RGBA8, size_t{4} * image.width);
  const auto& [u, v] = image.chroma;
  const uint8_t* const planes[] = {image.pixels, u.bytes, v.bytes};
  const int strides[] = {static_cast<int>(image.stride), static_cast<int>(u.stride),
                         static_cast<int>(v.stride)};
  const std::unique_ptr<void, decltype(&tj3Destroy)> turbo(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  // With valid arguments, only memory can fail.
  if (!turbo || tj3Set(turbo.get(), TJPARAM_SUBSAMP, TJSAMP_420) != 0 ||
      tj3DecodeYUVPlanes8(turbo.get(), planes, strides, rgba.row(0), static_cast<int>(image.width),
                          0, static_cast<int>(image.height), TJPF_RGBA) != 0) {
    throw std::bad_alloc();
  }
}

}  // namespace ocrc::sdk
