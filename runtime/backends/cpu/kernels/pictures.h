// From a picture to a tensor, as plan.fbs describes under Sample; and from DET's tensor to its map.
#pragma once

#include "runtime/backends/cpu/kernels/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

// One plane of a picture, with up to three of each pixel's bytes.
struct Plane {
  const uint8_t* bytes;
  int stride;
  int pixel_bytes;
  uint32_t subsampling;
};

template <int kBytes>
HWY_INLINE void add_bilinear(const Plane& plane, Floats last_x, Floats last_y, Floats x, Floats y,
                             Floats* sums) {
  // At the edge the second pixel, which may lie in the port's slack, has no weight.
  x = hn::Min(hn::Max(x, all(0)), last_x);
  y = hn::Min(hn::Max(y, all(0)), last_y);
  const Integers column = hn::ConvertInRangeTo(kIntegers, x);
  const Integers row = hn::ConvertInRangeTo(kIntegers, y);
  const Floats across = hn::Sub(x, hn::ConvertTo(kFloats, column));
  const Floats down = hn::Sub(y, hn::ConvertTo(kFloats, row));
  const Integers stride = hn::Set(kIntegers, plane.stride);
  const Integers upper =
      hn::Add(hn::Mul(row, stride), hn::Mul(column, hn::Set(kIntegers, plane.pixel_bytes)));
  const auto between_rows = hn::Gt(down, all(0));
  const auto* words = reinterpret_cast<const int32_t*>(plane.bytes);
  const auto along_row = [&](Integers offsets, Floats* values) HWY_ATTR {
    const Integers left = hn::GatherOffset(kIntegers, words, offsets);
    Integers right = hn::ShiftRight<8 * std::min(kBytes, 2)>(left);
    if (kBytes == 3 && !hn::AllTrue(kFloats, hn::Eq(across, all(0)))) {
      right = hn::GatherOffset(kIntegers, words,
                               hn::Add(offsets, hn::Set(kIntegers, plane.pixel_bytes)));
    }
    OCRC_UNROLLED
    for (int i = 0; i < kBytes; ++i) {
      const Integers byte = hn::Set(kIntegers, 255);
      const Floats first = hn::ConvertTo(kFloats, hn::And(hn::ShiftRightSame(left, 8 * i), byte));
      const Floats second = hn::ConvertTo(kFloats, hn::And(hn::ShiftRightSame(right, 8 * i), byte));
      values[i] = hn::MulAdd(hn::Sub(second, first), across, first);
    }
  };
  Floats above[kBytes];
  along_row(upper, above);
  if (!hn::AllFalse(kFloats, between_rows)) {
    Floats below[kBytes];
    along_row(hn::Add(upper, hn::IfThenElseZero(hn::RebindMask(kIntegers, between_rows), stride)),
              below);
    OCRC_UNROLLED
    for (int i = 0; i < kBytes; ++i)
      above[i] = hn::MulAdd(hn::Sub(below[i], above[i]), down, above[i]);
  }
  OCRC_UNROLLED
  for (int i = 0; i < kBytes; ++i) sums[i] = hn::Add(sums[i], above[i]);
}

class PictureReader {
 public:
  // Any ribs follow the sample.
  PictureReader(const fb::Sample& sample, const uint8_t* ribs, const uint8_t* port)
      : sample_(sample),
        ribs_(reinterpret_cast<const float*>(ribs)),
        pixels_(port + sample.picture_offset()) {}

  // Red, green and blue, from 0 to 255, of the output pixels at (x, y).
  HWY_INLINE void colours(Floats x, Floats y, Floats* rgb) const {
    using Format = fb::PixelFormat;
    const Format format = sample_.format();
    const auto stride = static_cast<int>(sample_.picture_stride());
    if (format == Format::Grey8 || format >= Format::Nv12) {
      mean_of_taps<1>({pixels_, stride, 1, 1}, x, y, rgb);
      rgb[1] = rgb[2] = rgb[0];
      if (format != Format::Grey8) add_chroma(x, y, rgb);
      return;
    }
    mean_of_taps<3>({pixels_, stride, format <= Format::Bgr8 ? 3 : 4, 1}, x, y, rgb);
    if (format == Format::Bgr8 || format == Format::Bgra8) exchange(rgb[0], rgb[2]);
  }

  static HWY_INLINE void exchange(Floats& one, Floats& other) {
    const Floats kept = one;
    one = other;
    other = kept;
  }

 private:
  template <int kBytes>
  HWY_INLINE void mean_of_taps(const Plane& plane, Floats x, Floats y, Floats* means) const {
    const uint32_t shift = plane.subsampling - 1;
    const auto halved = [&](uint32_t size) { return (size + shift) >> shift; };
    const uint32_t across = halved(sample_.taps_across());
    const uint32_t down = halved(sample_.taps_down());
    const Floats scale = all(shift == 0 ? 1 : 0.5F);
    const Floats last_x = all(static_cast<float>(halved(sample_.picture_width()) - 1));
    const Floats last_y = all(static_cast<float>(halved(sample_.picture_height()) - 1));
    const float tap_width = 1 / static_cast<float>(across);
    const float tap_height = 1 / static_cast<float>(down);
    Floats origin_x = all(sample_.origin_x());
    Floats origin_y = all(sample_.origin_y());
    Floats across_x = all(sample_.across_x());
    Floats across_y = all(sample_.across_y());
    Floats down_x = all(sample_.down_x());
    Floats down_y = all(sample_.down_y());
    if (sample_.has_ribs() != 0) {
      const Floats column = hn::Min(x, all(static_cast<float>(sample_.valid_width() - 1)));
      const Integers rib = hn::ShiftLeft<2>(hn::ConvertInRangeTo(kIntegers, column));
      origin_x = hn::GatherIndex(kFloats, ribs_, rib);
      origin_y = hn::GatherIndex(kFloats, ribs_ + 1, rib);
      down_x = hn::GatherIndex(kFloats, ribs_ + 2, rib);
      down_y = hn::GatherIndex(kFloats, ribs_ + 3, rib);
      across_y = hn::Neg(hn::Mul(down_x, across_x));
      across_x = hn::Mul(down_y, across_x);
      x = all(0);
    }
    OCRC_UNROLLED
    for (int i = 0; i < kBytes; ++i) means[i] = all(0);
    for (uint32_t j = 0; j < down; ++j) {
      const Floats v = hn::Add(y, all((static_cast<float>(j) + 0.5F) * tap_height));
      const Floats row_x = hn::MulAdd(v, down_x, origin_x);
      const Floats row_y = hn::MulAdd(v, down_y, origin_y);
      for (uint32_t i = 0; i < across; ++i) {
        const Floats u = hn::Add(x, all((static_cast<float>(i) + 0.5F) * tap_width));
        add_bilinear<kBytes>(plane, last_x, last_y,
                             hn::MulSub(hn::MulAdd(u, across_x, row_x), scale, all(0.5F)),
                             hn::MulSub(hn::MulAdd(u, across_y, row_y), scale, all(0.5F)), means);
      }
    }
    OCRC_UNROLLED
    for (int i = 0; i < kBytes; ++i) means[i] = hn::Mul(means[i], all(tap_width * tap_height));
  }

  // `rgb` holds Y.
  HWY_INLINE void add_chroma(Floats x, Floats y, Floats* rgb) const {
    const uint8_t* chroma = pixels_ + size_t{sample_.picture_stride()} * sample_.picture_height();
    const auto width = static_cast<int>(ceil_div(sample_.picture_width(), 2U));
    Floats uv[2];
    if (sample_.format() == fb::PixelFormat::I420) {
      const size_t plane_bytes = size_t{ceil_div(sample_.picture_height(), 2U)} * width;
      for (int i = 0; i < 2; ++i)
        mean_of_taps<1>({chroma + i * plane_bytes, width, 1, 2}, x, y, uv + i);
    } else {
      mean_of_taps<2>({chroma, 2 * width, 2, 2}, x, y, uv);
      if (sample_.format() == fb::PixelFormat::Nv21) exchange(uv[0], uv[1]);
    }
    using Encoding = fb::YuvEncoding;
    const Encoding encoding = sample_.encoding();
    const bool video = encoding == Encoding::Bt601Video || encoding == Encoding::Bt709Video;
    const bool bt601 = encoding == Encoding::Bt601Full || encoding == Encoding::Bt601Video;
    const float red = bt601 ? 0.299F : 0.2126F;
    const float blue = bt601 ? 0.114F : 0.0722F;
    const float gain = video ? 2 * 255.0F / 224 : 2;
    const Floats luma = video ? hn::Mul(hn::Sub(rgb[0], all(16)), all(255.0F / 219)) : rgb[0];
    const Floats more_blue = hn::Mul(hn::Sub(uv[0], all(128)), all(gain * (1 - blue)));
    const Floats more_red = hn::Mul(hn::Sub(uv[1], all(128)), all(gain * (1 - red)));
    const Floats less_green = hn::MulAdd(more_red, all(red), hn::Mul(more_blue, all(blue)));
    rgb[0] = hn::Add(luma, more_red);
    rgb[1] = hn::NegMulAdd(less_green, all(1 / (1 - red - blue)), luma);
    rgb[2] = hn::Add(luma, more_blue);
    for (int i = 0; i < 3; ++i) rgb[i] = bounded(rgb[i], all(0), all(255));
  }

  const fb::Sample sample_;
  const float* ribs_;
  const uint8_t* pixels_;
};

// Each lane makes four floats of a row: in a blocked pixel, one of its 2 x 2; otherwise, a pixel's
// three channels or the zeros that pad them.
inline void sample(const Task& task, const fb::CpuSample& spec) {
  fb::Sample cut;
  std::memcpy(&cut, task.ports[1], sizeof(cut));
  const PictureReader picture(cut, task.ports[1] + sizeof(cut), task.ports[0]);
  const View output = task.output;
  const bool blocked = spec.blocked();
  const bool transposed = spec.transposed();
  const bool bgr = spec.bgr();
  const int width = padded(output.channels);
  const int lanes = output.columns * width / 4;
  const bool is_direct = output.stride == static_cast<size_t>(width) && lanes % kLanes == 0;
  const Integers lane = hn::Iota(kIntegers, 0);
  const Integers odd = hn::And(lane, hn::Set(kIntegers, 1));
  const Integers lower = hn::And(hn::ShiftRight<1>(lane), hn::Set(kIntegers, 1));
  const Floats own_row = blocked ? hn::ConvertTo(kFloats, lower) : all(0);
  const Floats own_column =
      hn::ConvertTo(kFloats, blocked ? hn::Add(hn::ShiftLeft<1>(hn::ShiftRight<2>(lane)), odd)
                                     : hn::ShiftRight<1>(lane));
  // Lanes of padding lie past every width.
  const Floats valid_width =
      hn::IfThenElse(hn::Gt(blocked ? all(0) : hn::ConvertTo(kFloats, odd), all(0)), all(0),
                     all(static_cast<float>(cut.valid_width())));
  Floats scale[3];
  Floats bias[3];
  for (uint32_t i = 0; i < 3; ++i) {
    scale[i] = all(spec.scale()->Get(i));
    bias[i] = all(spec.bias()->Get(i));
  }
  for (int row = task.first; row < task.end; ++row) {
    float* to = is_direct ? output.row(row) : task.scratch;
    const Floats rows = hn::Add(own_row, all(static_cast<float>(blocked ? 2 * row : row)));
    for (int first = 0; first < lanes; first += kLanes) {
      const Floats columns = hn::Add(own_column, all(static_cast<float>(first) / 2));
      const Floats x = transposed ? rows : columns;
      Floats values[3];
      picture.colours(x, transposed ? columns : rows, values);
      if (bgr) PictureReader::exchange(values[0], values[2]);
      OCRC_UNROLLED
      for (int i = 0; i < 3; ++i) {
        values[i] =
            hn::IfThenElseZero(hn::Lt(x, valid_width), hn::MulAdd(values[i], scale[i], bias[i]));
      }
      hn::StoreInterleaved4(values[0], values[1], values[2], all(0), kFloats, to + 4 * first);
    }
    for (int column = 0; !is_direct && column < output.columns; ++column) {
      std::copy_n(to + column * width, width, output.at(row, column));
    }
  }
}

// Each pixel's 16 channels are a block of 4 x 4 probabilities.
inline void map(const Task& task) {
  constexpr int kSide = 4;
  const View input = task.inputs[0];
  const size_t row_bytes = size_t{kSide} * input.columns;
  const hn::Rebind<uint8_t, decltype(kIntegers)> bytes;
  for (int row = task.first; row < task.end; ++row) {
    uint8_t* to = task.ports[0] + row * row_bytes * kSide;
    const float* from = input.row(row);
    for (int column = 0; column < input.columns; ++column, from += input.stride, to += kSide) {
      uint8_t block[kSide * kSide];
      for (int at = 0; at < kSide * kSide; at += kLanes) {
        hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::Mul(load(from + at), all(255)))), bytes,
                   block + at);
      }
      for (size_t y = 0; y < kSide; ++y) std::memcpy(to + y * row_bytes, block + y * kSide, kSide);
    }
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
