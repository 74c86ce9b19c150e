#include "compiler/reference/sampling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace ocrc::compiler {
namespace {

using enum fb::PixelFormat;

// Where one byte of each pixel lies in the probe's picture.
struct Channel {
  size_t offset;
  size_t stride;
  size_t pixel_bytes;
  uint32_t subsampling;
};

float source_pixel(const Probe& probe, const Channel& channel, float x, float y) {
  const auto within = [&](float position, uint32_t size) {
    const auto last = static_cast<float>(ceil_div(size, channel.subsampling) - 1);
    return static_cast<size_t>(std::clamp<float>(position, 0, last));
  };
  return probe.picture.at(probe.sample.picture_offset() + channel.offset +
                          within(y, probe.sample.picture_height()) * channel.stride +
                          within(x, probe.sample.picture_width()) * channel.pixel_bytes);
}

float bilinear(const Probe& probe, const Channel& channel, float x, float y) {
  const float left = std::floor(x - 0.5F);
  const float top = std::floor(y - 0.5F);
  const auto along_row = [&](float row) {
    return std::lerp(source_pixel(probe, channel, left, row),
                     source_pixel(probe, channel, left + 1, row), x - 0.5F - left);
  };
  return std::lerp(along_row(top), along_row(top + 1), y - 0.5F - top);
}

float mean_of_taps(const Probe& probe, const Channel& channel, int x, int y) {
  const fb::Sample& sample = probe.sample;
  const uint32_t taps_across = ceil_div(sample.taps_across(), channel.subsampling);
  const uint32_t taps_down = ceil_div(sample.taps_down(), channel.subsampling);
  const float scale = 1 / static_cast<float>(channel.subsampling);
  const auto position = [](int pixel, uint32_t tap, uint32_t taps) {
    return static_cast<float>(pixel + (tap + 0.5) / taps);
  };
  fb::Rib rib(sample.origin_x(), sample.origin_y(), sample.down_x(), sample.down_y());
  std::array across{sample.across_x(), sample.across_y()};
  if (sample.has_ribs() != 0) {
    rib = probe.ribs.at(std::exchange(x, 0));
    across = {rib.down_y() * sample.across_x(), -rib.down_x() * sample.across_x()};
  }
  float sum = 0;
  for (uint32_t j = 0; j < taps_down; ++j) {
    for (uint32_t i = 0; i < taps_across; ++i) {
      const float u = position(x, i, taps_across);
      const float v = position(y, j, taps_down);
      sum += bilinear(probe, channel, (rib.origin_x() + u * across[0] + v * rib.down_x()) * scale,
                      (rib.origin_y() + u * across[1] + v * rib.down_y()) * scale);
    }
  }
  return sum / static_cast<float>(taps_across * taps_down);
}

// `colour` counts red, green, blue.
float packed_colour(const Probe& probe, int x, int y, size_t colour) {
  const fb::PixelFormat format = probe.sample.format();
  const size_t bytes = format == Grey8 ? 1 : format == Rgb8 || format == Bgr8 ? 3 : 4;
  const size_t byte = format == Grey8 ? 0 : format == Bgr8 || format == Bgra8 ? 2 - colour : colour;
  return mean_of_taps(probe, {byte, probe.sample.picture_stride(), bytes, 1}, x, y);
}

// U is component 0, and V is 1.
Channel chroma_channel(const fb::Sample& sample, size_t component) {
  const size_t start = size_t{sample.picture_stride()} * sample.picture_height();
  const size_t width = ceil_div(sample.picture_width(), 2U);
  const size_t height = ceil_div(sample.picture_height(), 2U);
  if (sample.format() == I420) return {start + component * width * height, width, 1, 2};
  return {start + (sample.format() == Nv12 ? component : 1 - component), 2 * width, 2, 2};
}

float yuv_colour(const Probe& probe, int x, int y, size_t colour) {
  using enum fb::YuvEncoding;
  const fb::Sample& sample = probe.sample;
  const bool video = sample.encoding() == Bt601Video || sample.encoding() == Bt709Video;
  const bool bt601 = sample.encoding() == Bt601Full || sample.encoding() == Bt601Video;
  const float red_share = bt601 ? 0.299F : 0.2126F;
  const float blue_share = bt601 ? 0.114F : 0.0722F;

  const float stored = mean_of_taps(probe, {0, sample.picture_stride(), 1, 1}, x, y);
  const float luma = video ? (stored - 16) * 255 / 219 : stored;
  const auto chroma = [&](size_t component) {
    const float centred = mean_of_taps(probe, chroma_channel(sample, component), x, y) - 128;
    return video ? centred * 255 / 224 : centred;
  };
  const float blue = luma + 2 * (1 - blue_share) * chroma(0);
  const float red = luma + 2 * (1 - red_share) * chroma(1);
  const float green = (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share);
  return std::clamp(std::array{red, green, blue}.at(colour), 0.0F, 255.0F);
}

}  // namespace

float sample_picture(const SampleImage& operation, const Probe& probe, int x, int y, int channel) {
  if (std::cmp_greater_equal(x, probe.sample.valid_width())) return 0;
  const size_t colour = operation.bgr ? 2 - channel : channel;
  const float level = probe.sample.format() >= Nv12 ? yuv_colour(probe, x, y, colour)
                                                    : packed_colour(probe, x, y, colour);
  return level * operation.scale.at(channel) + operation.bias.at(channel);
}

}  // namespace ocrc::compiler
