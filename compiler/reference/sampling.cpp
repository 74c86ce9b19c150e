#include "compiler/reference/sampling.h"

#include <algorithm>
#include <cmath>

namespace ocrc::compiler {
namespace {

// `colour` counts red, green, blue.
float source_pixel(const Probe& probe, float x, float y, int colour) {
  using enum fb::PixelFormat;
  const fb::Sample& sample = probe.sample;
  const fb::PixelFormat format = sample.format();
  const size_t bytes = format == Grey8 ? 1 : format == Rgb8 || format == Bgr8 ? 3 : 4;
  const size_t byte = format == Grey8 ? 0 : format == Bgr8 || format == Bgra8 ? 2 - colour : colour;
  const auto column =
      static_cast<size_t>(std::clamp<float>(x, 0, static_cast<float>(sample.picture_width() - 1)));
  const auto row =
      static_cast<size_t>(std::clamp<float>(y, 0, static_cast<float>(sample.picture_height() - 1)));
  return probe
      .picture[sample.picture_offset() + row * sample.picture_stride() + column * bytes + byte];
}

float bilinear(const Probe& probe, float x, float y, int colour) {
  const float left = std::floor(x - 0.5F);
  const float top = std::floor(y - 0.5F);
  const auto along_row = [&](float row) {
    return std::lerp(source_pixel(probe, left, row, colour),
                     source_pixel(probe, left + 1, row, colour), x - 0.5F - left);
  };
  return std::lerp(along_row(top), along_row(top + 1), y - 0.5F - top);
}

}  // namespace

float sample_picture(const SampleImage& operation, const Probe& probe, int x, int y, int channel) {
  const fb::Sample& sample = probe.sample;
  if (std::cmp_greater_equal(x, sample.valid_width())) return 0;
  const auto position = [](int pixel, uint32_t tap, uint32_t taps) {
    return static_cast<float>(pixel + (tap + 0.5) / taps);
  };
  float sum = 0;
  for (uint32_t j = 0; j < sample.taps_down(); ++j) {
    for (uint32_t i = 0; i < sample.taps_across(); ++i) {
      const float u = position(x, i, sample.taps_across());
      const float v = position(y, j, sample.taps_down());
      sum += bilinear(probe, sample.origin_x() + u * sample.across_x() + v * sample.down_x(),
                      sample.origin_y() + u * sample.across_y() + v * sample.down_y(),
                      operation.bgr ? 2 - channel : channel);
    }
  }
  const auto taps = static_cast<float>(sample.taps_across() * sample.taps_down());
  return sum / taps * operation.scale.at(channel) + operation.bias.at(channel);
}

}  // namespace ocrc::compiler
