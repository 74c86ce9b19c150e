// The innermost loops of a product: a tile of pixels by one panel of output channels, in registers.
#pragma once

#include "runtime/backends/cpu/kernels/functions.h"
#include "runtime/backends/cpu/kernels/operands.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

// Some packed pixels, the weights to multiply them by, and where the results go.
struct Strip {
  const uint32_t* packed;
  int pixels;
  int starts[kStripPixels];  // of each pixel's window, in words
  // For integers: a value is its level times the step, plus the offset.
  float steps[kStripPixels];
  float offsets[kStripPixels];

  // A window is rows of pieces of words.
  int window_rows;
  int row_words;
  int row_pieces;
  int piece_words;
  int piece_length;

  const uint32_t* weights;  // of the panel
  const float* channel_values;
  int channel_stride;
  bool ends_in_half;  // of a vector

  float* output;
  size_t output_stride;
  const float* addend;
  size_t addend_stride;
  bool ends_in_gelu;  // the quick one, which only narrow operands have
  bool is_bounded;
  float least;
  float most;
};

template <typename Operands, int kPixels, int kVectors>
class Tile {
 public:
  HWY_INLINE void multiply(const Strip& strip, int first) {
    const uint32_t* pixels[kPixels];
    OCRC_UNROLLED
    for (int i = 0; i < kPixels; ++i) {
      pixels[i] = strip.packed + strip.starts[std::min(first + i, strip.pixels - 1)];
      OCRC_UNROLLED
      for (int v = 0; v < kVectors; ++v) {
        if constexpr (Operands::kIsInteger) {
          sums_[i][v] = hn::Zero(kIntegers);
        } else {
          sums_[i][v] = load(strip.channel_values + v * kLanes);
        }
      }
    }
    const uint32_t* weights = strip.weights;
    int row = 0;
    int piece = 0;
    do {
      size_t at = row * strip.row_words + piece * strip.piece_words;
      const size_t end = at + strip.piece_length;
      do {
        multiply_word(pixels, at, weights);
        weights += kVectors * kLanes;
      } while (++at != end);
      if (++piece == strip.row_pieces) {
        piece = 0;
        ++row;
      }
    } while (row != strip.window_rows);
  }

  HWY_INLINE void store(const Strip& strip, int first) {
    const int count = strip.pixels - first;
    const bool ends_in_half = kLanes > kGroupChannels && strip.ends_in_half;
    const bool ends_in_gelu = Operands::kInWord > 1 && strip.ends_in_gelu;
    const bool is_bounded = strip.is_bounded;
    const Floats least = all(strip.least);
    const Floats most = all(strip.most);
    const float* scales = strip.channel_values + strip.channel_stride;
    const float* bias = strip.channel_values;
    const float* weight_sums = scales + strip.channel_stride;
    const size_t stride = strip.output_stride;
    const size_t addend_stride = strip.addend_stride;
    float* output = strip.output + first * stride;
    const float* addend = strip.addend != nullptr ? strip.addend + first * addend_stride : nullptr;
    OCRC_UNROLLED
    for (int i = 0; i < kPixels; ++i) {
      if (i == count) break;
      Floats values[kVectors];
      OCRC_UNROLLED
      for (int v = 0; v < kVectors; ++v) {
        if constexpr (Operands::kIsInteger) {
          const Floats base = hn::MulAdd(all(strip.offsets[first + i]),
                                         load(weight_sums + v * kLanes), load(bias + v * kLanes));
          const Floats scale = hn::Mul(all(strip.steps[first + i]), load(scales + v * kLanes));
          values[v] = hn::MulAdd(hn::ConvertTo(kFloats, sums_[i][v]), scale, base);
        } else {
          values[v] = sums_[i][v];
        }
      }
      constexpr int kLast = kVectors - 1;
      constexpr Part<(kLanes > kGroupChannels)> kHalf;
      if (ends_in_gelu) {
        OCRC_UNROLLED
        for (int v = 0; v < kVectors; ++v) values[v] = quick_gelu(values[v]);
      }
      if (addend != nullptr) {
        const float* own = addend + i * addend_stride;
        OCRC_UNROLLED
        for (int v = 0; v < kVectors; ++v) {
          values[v] = hn::Add(values[v], v == kLast && ends_in_half ? kHalf.load(own + v * kLanes)
                                                                    : load(own + v * kLanes));
        }
      }
      OCRC_UNROLLED
      for (int v = 0; v < kVectors; ++v) {
        if (is_bounded) values[v] = bounded(values[v], least, most);
        float* to = output + i * stride + v * kLanes;
        if (v == kLast && ends_in_half) {
          kHalf.store(values[v], to);
        } else {
          hn::StoreU(values[v], kFloats, to);
        }
      }
    }
  }

 private:
  HWY_INLINE void multiply_word(const uint32_t* const* pixels, size_t at, const uint32_t* panel) {
    Words weights[kVectors];
    OCRC_UNROLLED
    for (int v = 0; v < kVectors; ++v) weights[v] = hn::Load(kWords, panel + v * kLanes);
    OCRC_UNROLLED
    for (int i = 0; i < kPixels; ++i) {
      uint32_t word = 0;
      std::memcpy(&word, pixels[i] + at, sizeof(word));
      const Words pixel = hn::Set(kWords, word);
      OCRC_UNROLLED
      for (int v = 0; v < kVectors; ++v) {
        sums_[i][v] = Operands::multiply_add(pixel, weights[v], sums_[i][v]);
      }
    }
  }

  hn::Vec<std::remove_const_t<decltype(Operands::kSums)>> sums_[kPixels][kVectors];
};

template <typename Operands, int kPixels, int kVectors>
HWY_NOINLINE void multiply_tiles(const Strip& strip, int first, int end) {
  for (; first < end; first += kPixels) {
    Tile<Operands, kPixels, kVectors> tile;
    tile.multiply(strip, first);
    tile.store(strip, first);
  }
}

// The vectors of sums that a tile keeps. A WebAssembly engine takes some registers for itself, and
// one more to multiply where it cannot fuse.
template <typename Operands>
constexpr int sums_in_registers() {
  if (kHasManyRegisters) return 24;
  return !HWY_ARCH_WASM || (kIsRelaxed && !Operands::kIsInteger) ? 12 : 8;
}

template <typename Operands, int kVectors>
HWY_INLINE void multiply_panel(const Strip& strip) {
  constexpr int kPixels = std::min(sums_in_registers<Operands>() / kVectors, 12);
  constexpr int kFewPixels = 2;
  const int rest = strip.pixels % kPixels;
  const int end = rest > 2 * kFewPixels ? strip.pixels : strip.pixels - rest;
  multiply_tiles<Operands, kPixels, kVectors>(strip, 0, end);
  if (end != strip.pixels) multiply_tiles<Operands, kFewPixels, kVectors>(strip, end, strip.pixels);
}

template <typename Operands>
void multiply_panel(const Strip& strip, int vectors) {
  if constexpr (kLanes >= kGroupChannels) {
    if (vectors == 1) return multiply_panel<Operands, 1>(strip);
  }
  if (vectors == 2) return multiply_panel<Operands, 2>(strip);
  if constexpr (kHasManyRegisters) {
    if (vectors == 3) return multiply_panel<Operands, 3>(strip);
    multiply_panel<Operands, 4>(strip);
  }
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
