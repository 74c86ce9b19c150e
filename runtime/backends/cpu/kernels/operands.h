// The types of a product's operands. Each packs one, two or four values of a pixel, or of an output
// channel's weights, into a 32-bit word, and multiplies vectors of such words.
#pragma once

#include "runtime/backends/cpu/kernels/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

struct FloatOperands {
  static constexpr int kInWord = 1;
  static constexpr bool kIsInteger = false;
  static constexpr auto kSums = kFloats;

  static HWY_INLINE Floats multiply_add(Words pixel, Words weights, Floats sums) {
    return hn::MulAdd(hn::BitCast(kFloats, pixel), hn::BitCast(kFloats, weights), sums);
  }
  static HWY_INLINE Floats rounded(Floats weights) { return weights; }
  static HWY_INLINE Words weight_bits(Floats weights) { return hn::BitCast(kWords, weights); }
  template <typename Part>
  static HWY_INLINE void store(Floats values, Part part, uint32_t* to) {
    part.store(hn::BitCast(kWords, values), kWords, to);
  }
};

#if HWY_NATIVE_DOT_BF16 && HWY_ARCH_X86
struct SixteenBitOperands {
  static constexpr int kInWord = 2;
  static constexpr bool kIsInteger = false;
  static constexpr auto kSums = kFloats;

  static HWY_INLINE Floats multiply_add(Words pixel, Words weights, Floats sums) {
    const hn::Repartition<hwy::bfloat16_t, decltype(kWords)> pairs;
    Floats unused = all(0);
    return hn::ReorderWidenMulAccumulate(kFloats, hn::BitCast(pairs, weights),
                                         hn::BitCast(pairs, pixel), sums, unused);
  }
  static HWY_INLINE auto narrowed(Floats values) {
    return hn::DemoteTo(hn::Rebind<hwy::bfloat16_t, decltype(kFloats)>(), values);
  }
  static HWY_INLINE Floats rounded(Floats weights) {
    return hn::PromoteTo(kFloats, narrowed(weights));
  }
  static HWY_INLINE Words weight_bits(Floats weights) {
    return hn::PromoteTo(kWords,
                         hn::BitCast(hn::Rebind<uint16_t, decltype(kWords)>(), narrowed(weights)));
  }
  template <typename Part>
  static HWY_INLINE void store(Floats values, Part part, uint32_t* to) {
    const hn::Half<decltype(kWords)> words;
    part.store(hn::BitCast(words, narrowed(values)), words, to);
  }
};
#else
using SixteenBitOperands = FloatOperands;
#endif

#if HWY_ARCH_X86 || HWY_ARCH_WASM || defined(__ARM_FEATURE_DOTPROD)
// A pixel's levels run from 0 to 255, and weights from -127 to 127. x86 without VNNI holds the same
// numbers in 16 bits, since its own 8-bit products saturate, and so does plain WebAssembly.
struct EightBitOperands {
#if OCRC_WASM_DOT
  using Level = uint8_t;
  static int lowest_level() { return relaxed_dot_kind() == RelaxedDot::kSigned ? -128 : 0; }
#elif HWY_ARCH_ARM
  using Level = int8_t;
  static constexpr int lowest_level() { return -128; }
#else
  using Level = hwy::If<HWY_TARGET <= HWY_AVX3_DL, uint8_t, uint16_t>;
  static constexpr int lowest_level() { return 0; }
#endif
  static constexpr int kInWord = sizeof(uint32_t) / sizeof(Level);
  static constexpr bool kIsInteger = true;
  static constexpr auto kSums = kIntegers;

  template <typename Sums>
  static HWY_INLINE Sums multiply_add(Words pixel, Words weights, Sums sums) {
    const hn::Repartition<hwy::MakeSigned<Level>, hn::DFromV<Sums>> signed_values;
    if constexpr (kInWord == 4) {
#if OCRC_WASM_DOT
      return {wasm_i32x4_relaxed_dot_i8x16_i7x16_add(weights.raw, pixel.raw, sums.raw)};
#else
      return hn::SumOfMulQuadAccumulate(
          kIntegers, hn::BitCast(hn::Repartition<Level, hn::DFromV<Sums>>(), pixel),
          hn::BitCast(signed_values, weights), sums);
#endif
    } else {
      return hn::Add(sums, hn::WidenMulPairwiseAdd(kIntegers, hn::BitCast(signed_values, pixel),
                                                   hn::BitCast(signed_values, weights)));
    }
  }
  static HWY_INLINE Floats rounded(Floats weights) {
    return hn::ConvertTo(kFloats, hn::NearestInt(weights));
  }
  static HWY_INLINE Words weight_bits(Floats weights) {
    return hn::And(hn::BitCast(kWords, hn::NearestInt(weights)),
                   hn::Set(kWords, hwy::LimitsMax<hwy::MakeUnsigned<Level>>()));
  }
  // Of levels plus 1.5 * 2^23, whose lowest bits are then the nearest whole numbers.
  template <typename Part>
  static HWY_INLINE void store(Floats shifted, Part part, uint32_t* to) {
    const hn::Rebind<hwy::MakeUnsigned<Level>, decltype(kWords)> levels;
    part.store(hn::TruncateTo(levels, hn::BitCast(kWords, shifted)), levels,
               reinterpret_cast<hwy::MakeUnsigned<Level>*>(to));
  }
};
#else
using EightBitOperands = FloatOperands;
#endif

template <typename Visit>
HWY_INLINE void with_operands(fb::CpuOperands operands, const Visit& visit) {
  if (operands == fb::CpuOperands::I8) return visit(EightBitOperands());
  if (operands == fb::CpuOperands::Bf16) return visit(SixteenBitOperands());
  visit(FloatOperands());
}

// A panel is the output channels that one tile computes. This is the width in vectors of the next,
// given how many are left: as wide as the registers allow, but with no narrow one at the end.
constexpr int panel_vectors(int left) {
  if (!kHasManyRegisters) return std::min(left, 2);
  return left == 5 || left == 6 || left == 9 ? 3 : std::min(left, 4);
}

constexpr int vectors_of(int channels) { return ceil_div(padded(channels), kLanes); }

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
