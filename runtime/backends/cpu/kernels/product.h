// A convolution: packs its input in the operands' type, then multiplies it strip by strip.
// With a window, the packed input is an image with its zero border, in which each output pixel's
// window starts at an offset of its own.
#pragma once

#include "runtime/backends/cpu/kernels/classify.h"
#include "runtime/backends/cpu/kernels/expression.h"
#include "runtime/backends/cpu/kernels/tiles.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

template <typename Operands>
class Product {
 public:
  Product(const Task& task, const fb::CpuProduct& spec)
      : task_(task),
        spec_(spec),
        shape_(task.operation->shape),
        pixel_words_(padded(shape_.inputs) / Operands::kInWord),
        pieces_(static_cast<int>(task.spec().inputs()->size())) {
    const fb::CpuFinish& finish = *spec.finish();
    strip_.channel_stride = shape_.width();
    strip_.least = finish.least();
    strip_.most = finish.most();
    strip_.is_bounded = strip_.least != -kInfinity || strip_.most != kInfinity;
    const auto& terms = *task.spec().terms();
    strip_.ends_in_gelu = Operands::kInWord > 1 && !strip_.is_bounded && terms.size() == 2 &&
                          terms[0]->function() == fb::CpuFunction::Own &&
                          terms[1]->function() == fb::CpuFunction::QuickGelu;
    // Channels that pad have no weights and no bias.
    is_finished_ = (terms.empty() || strip_.ends_in_gelu) && strip_.least <= 0 && strip_.most >= 0;
    logits_ = task.scratch;
    packed_ = reinterpret_cast<uint32_t*>(task.scratch +
                                          (spec.classifies() ? kStripPixels * kLogitStride : 0));
    strip_.packed = packed_;
  }

  void run() {
    const bool dense = is_dense(*spec_.window(), task_.inputs[0], task_.output);
    if (dense) {
      strip_.window_rows = strip_.row_pieces = 1;
      strip_.row_words = strip_.piece_words = strip_.piece_length = pixel_words_;
    } else if constexpr (!Operands::kIsInteger) {
      pack_image();
    }
    for (int first = 0; first < task_.pixels(); first += kStripPixels) {
      strip_.pixels = std::min(kStripPixels, task_.pixels() - first);
      dense ? pack_strip(first) : place_windows(first);
      spec_.classifies() ? classify_strip(first) : store_strip(first);
    }
  }

 private:
  static constexpr int kLogitStride = 2 * kLogitChunk;

  // `from` has a pixel of each piece.
  HWY_INLINE void convert(const float* const* from, int pixels, uint32_t* to) const {
    for (int piece = 0; piece < pieces_; ++piece) {
      const size_t stride = task_.inputs[piece].stride;
      const size_t width = padded(task_.inputs[piece].channels);
      const bool is_flat = pieces_ == 1 && stride == width;
      const size_t pixel_words = pixel_words_;
      for (int pixel = 0; pixel < (is_flat ? 1 : pixels); ++pixel) {
        const float* values = from[piece] + pixel * stride;
        uint32_t* words = to + pixel * pixel_words;
        for_vectors(is_flat ? width * pixels : width, [&](size_t at, auto part) HWY_ATTR {
          Operands::store(part.load(values + at), part, words + at / Operands::kInWord);
        });
      }
      to += width / Operands::kInWord;
    }
  }

  // Each pixel's own range is spread over the 256 levels.
  HWY_INLINE void quantise(const float* const* from) {
    constexpr float kRounder = 12582912;
    const int pixels = strip_.pixels;
    const size_t pixel_words = pixel_words_;
    for (int piece = 0; piece < pieces_; ++piece) {
      const size_t stride = task_.inputs[piece].stride;
      const size_t width = padded(task_.inputs[piece].channels);
      for (int pixel = 0; pixel < pixels; ++pixel) {
        const float* values = from[piece] + pixel * stride;
        Floats least = all(piece == 0 ? 0 : strip_.offsets[pixel]);
        Floats most = all(piece == 0 ? 0 : strip_.steps[pixel]);
        for_vectors(width, [&](size_t at, auto part) HWY_ATTR {
          const Floats own = part.load(values + at);
          least = hn::Min(least, own);
          most = hn::Max(most, own);
        });
        strip_.offsets[pixel] = hn::ReduceMin(kFloats, least);
        strip_.steps[pixel] = largest_of(most);
      }
    }
    // Zero is a level, so that what a ReLU leaves is exact. A level is kept spare for that shift.
    float inverses[kStripPixels];
    float zeros[kStripPixels];
    for (int at = 0; at < pixels; at += kLanes) {
      const Floats least = load_or(0, strip_.offsets, at, pixels);
      const Floats range =
          hn::Max(all(1e-30F), hn::Sub(load_or(0, strip_.steps, at, pixels), least));
      const Floats inverse = hn::Div(all(254), range);
      const Floats step = hn::Mul(range, all(1.0F / 254));
      const Floats shifted =
          hn::NegMulAdd(least, inverse, all(kRounder + Operands::lowest_level()));
      hn::StoreU(inverse, kFloats, inverses + at);
      hn::StoreU(shifted, kFloats, zeros + at);
      hn::StoreU(step, kFloats, strip_.steps + at);
      hn::StoreU(hn::Mul(hn::Sub(all(kRounder), shifted), step), kFloats, strip_.offsets + at);
    }
    uint32_t* to = packed_;
    for (int piece = 0; piece < pieces_; ++piece) {
      const size_t stride = task_.inputs[piece].stride;
      const size_t width = padded(task_.inputs[piece].channels);
      for (int pixel = 0; pixel < pixels; ++pixel) {
        const float* values = from[piece] + pixel * stride;
        uint32_t* words = to + pixel * pixel_words;
        const Floats inverse = all(inverses[pixel]);
        const Floats zero = all(zeros[pixel]);
        for_vectors(width, [&](size_t at, auto part) HWY_ATTR {
          Operands::store(hn::MulAdd(part.load(values + at), inverse, zero), part,
                          words + at / Operands::kInWord);
        });
      }
      to += width / Operands::kInWord;
    }
  }

  void pack_strip(int first) {
    const float* from[kMostInputs];
    for (int piece = 0; piece < pieces_; ++piece) {
      from[piece] = task_.inputs[piece].row(task_.first) + first * task_.inputs[piece].stride;
    }
    for (int pixel = 0; pixel < strip_.pixels; ++pixel) strip_.starts[pixel] = pixel * pixel_words_;
    if constexpr (Operands::kIsInteger) {
      quantise(from);
    } else {
      convert(from, strip_.pixels, packed_);
    }
  }

  void pack_image() {
    const fb::CpuAxis& down = spec_.window()->rows();
    const fb::CpuAxis& across = spec_.window()->columns();
    const View& input = task_.inputs[0];
    const int columns = span_of(across, task_.output.columns);
    const int left = std::clamp(across.pad(), 0, columns);
    const int right = std::clamp(across.pad() + input.columns, left, columns);
    image_words_ = columns * pixel_words_;
    const int top = task_.first * static_cast<int>(down.stride()) - down.pad();
    for (int row = 0; row < span_of(down, task_.end - task_.first); ++row) {
      if (down.size() == 1 && row % down.stride() != 0) continue;
      uint32_t* to = packed_ + static_cast<size_t>(row) * image_words_;
      const bool is_inside = top + row >= 0 && top + row < input.rows && left < right;
      std::fill_n(to, (is_inside ? left : columns) * pixel_words_, 0);
      if (!is_inside) continue;
      const float* from[kMostInputs];
      for (int piece = 0; piece < pieces_; ++piece) {
        from[piece] = task_.inputs[piece].at(top + row, left - across.pad());
      }
      convert(from, right - left, to + left * pixel_words_);
      std::fill_n(to + right * pixel_words_, (columns - right) * pixel_words_, 0);
    }
    // Without dilation, a row of the window is one piece.
    const auto taps = static_cast<int>(across.size());
    strip_.window_rows = static_cast<int>(down.size());
    strip_.row_words = image_words_ * static_cast<int>(down.dilation());
    strip_.row_pieces = across.dilation() == 1 ? 1 : taps;
    strip_.piece_words = pixel_words_ * static_cast<int>(across.dilation());
    strip_.piece_length = pixel_words_ * taps / strip_.row_pieces;
  }

  void place_windows(int first) {
    const int columns = task_.output.columns;
    const int down = image_words_ * static_cast<int>(spec_.window()->rows().stride());
    const int across = pixel_words_ * static_cast<int>(spec_.window()->columns().stride());
    for (int pixel = 0; pixel < strip_.pixels;) {
      const int column = (first + pixel) % columns;
      const int start = (first + pixel) / columns * down + column * across;
      const int count = std::min(strip_.pixels - pixel, columns - column);
      for (int i = 0; i < count; ++i) strip_.starts[pixel + i] = start + i * across;
      pixel += count;
    }
  }

  // Multiplies by the panel that starts at `channel`, and returns its width.
  int multiply(int channel) {
    const int vectors = panel_vectors(vectors_of(shape_.outputs) - channel / kLanes);
    strip_.weights = static_cast<const uint32_t*>(task_.operation->weights) +
                     static_cast<size_t>(channel) * shape_.taps * pixel_words_;
    strip_.channel_values = task_.operation->channel_values + channel;
    strip_.ends_in_half = channel + vectors * kLanes > padded(shape_.outputs);
    multiply_panel<Operands>(strip_, vectors);
    return vectors * kLanes;
  }

  void store_strip(int first) {
    const int index = spec_.finish()->addend();
    const View* addend = index >= 0 ? &task_.operands[index] : nullptr;
    strip_.output_stride = task_.output.stride;
    strip_.addend_stride = addend != nullptr ? addend->stride : 0;
    for (int channel = 0; channel < padded(shape_.outputs);) {
      strip_.output = task_.output.row(task_.first) + first * strip_.output_stride + channel;
      strip_.addend =
          addend != nullptr ? addend->row(task_.first) + first * addend->stride + channel : nullptr;
      channel += multiply(channel);
    }
    if (!is_finished_) finish(task_, first, strip_.pixels);
  }

  void classify_strip(int first) {
    RunningBest best[kStripPixels];
    for (int pixel = 0; pixel < strip_.pixels; ++pixel) best[pixel].reset();
    strip_.output_stride = kLogitStride;
    strip_.addend = nullptr;
    strip_.addend_stride = 0;
    for (int channel = 0; channel < shape_.outputs;) {
      const int first_class = channel;
      while (channel - first_class < kLogitChunk && channel < shape_.outputs) {
        strip_.output = logits_ + (channel - first_class);
        channel += multiply(channel);
      }
      for (int pixel = 0; pixel < strip_.pixels; ++pixel) {
        best[pixel].take(logits_ + pixel * kLogitStride, first_class,
                         std::min(channel, shape_.outputs) - first_class, task_.allowed);
      }
    }
    const size_t first_step = static_cast<size_t>(task_.first) * task_.output.columns + first;
    for (int pixel = 0; pixel < strip_.pixels; ++pixel)
      best[pixel].write(task_, first_step + pixel);
  }

  const Task& task_;
  const fb::CpuProduct& spec_;
  const ProductShape shape_;
  const int pixel_words_;
  const int pieces_;
  int image_words_ = 0;  // in a row of the packed image
  bool is_finished_;     // by its tiles
  float* logits_;
  uint32_t* packed_;
  Strip strip_;
};

inline void product(const Task& task, const fb::CpuProduct& spec) {
  with_operands(spec.operands(),
                [&](auto operands) HWY_ATTR { Product<decltype(operands)>(task, spec).run(); });
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
