// Highway's vectors, for the instruction set that this translation unit is compiled for, which
// OCRC_ISA names. Every header comes before HWY_BEFORE_NAMESPACE, so that no function which other
// units share is compiled with instructions that a CPU may lack.
#pragma once

#include <hwy/cache_control.h>
#include <hwy/highway.h>
// Its order matters.
#include <hwy/contrib/math/math-inl.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/backends/cpu/choices.h"
#include "runtime/backends/cpu/gathers.h"
#include "runtime/backends/cpu/relaxed_dot.h"
#include "runtime/backends/cpu/task.h"

#if __wasm_relaxed_simd__
// Highway knows nothing of WebAssembly's relaxed instructions. These outrank its templates.
namespace hwy::HWY_NAMESPACE {
HWY_API Vec128<float> MulAdd(Vec128<float> one, Vec128<float> other, Vec128<float> sums) {
  return {wasm_f32x4_relaxed_madd(one.raw, other.raw, sums.raw)};
}
HWY_API Vec128<float> NegMulAdd(Vec128<float> one, Vec128<float> other, Vec128<float> sums) {
  return {wasm_f32x4_relaxed_nmadd(one.raw, other.raw, sums.raw)};
}
HWY_API Vec128<float> MulSub(Vec128<float> one, Vec128<float> other, Vec128<float> less) {
  return MulAdd(one, other, Neg(less));
}
}  // namespace hwy::HWY_NAMESPACE
#endif

#if HWY_COMPILER_CLANG
#define OCRC_UNROLLED _Pragma("unroll")
#elif HWY_COMPILER_GCC
#define OCRC_UNROLLED _Pragma("GCC unroll 32")
#else
#define OCRC_UNROLLED
#endif

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<int32_t> kIntegers;
constexpr hn::ScalableTag<uint32_t> kWords;
using Floats = hn::Vec<decltype(kFloats)>;
using Integers = hn::Vec<decltype(kIntegers)>;
using Words = hn::Vec<decltype(kWords)>;

constexpr int kLanes = HWY_LANES(float);
static_assert(kLanes >= 4 && kLanes <= kWidestLanes);
// WebAssembly may run on x86, which has 16.
constexpr bool kHasManyRegisters = !(HWY_ARCH_X86 || HWY_ARCH_WASM) || kLanes == 16;
#if __wasm_relaxed_simd__
constexpr bool kIsRelaxed = true;
#else
constexpr bool kIsRelaxed = false;
#endif
constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
// Of a static constant, in an inner loop. V8 takes three instructions for a vector whose value it
// knows, each time that it is used, and one to load it.
HWY_INLINE Floats all_from(const float* constant) {
#if HWY_ARCH_WASM
  asm("" : "+r"(constant));
#endif
  return all(*constant);
}
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE float sum_of(Floats values) { return hn::ReduceSum(kFloats, values); }
HWY_INLINE float largest_of(Floats values) { return hn::ReduceMax(kFloats, values); }

// Channels come in groups of 8, so a vector of 16 may have only its lower half inside a pixel.
template <bool kIsHalf>
struct Part {
  template <typename Tag>
  static HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* from) {
    if constexpr (kIsHalf) {
      const auto half = hn::LoadU(hn::Half<Tag>(), from);
      return hn::Combine(tag, half, half);  // twice, so that extremes stay right
    } else {
      return hn::LoadU(tag, from);
    }
  }
  template <typename Tag>
  static HWY_INLINE void store(hn::Vec<Tag> values, Tag tag, hn::TFromD<Tag>* to) {
    if constexpr (kIsHalf) {
      hn::StoreU(hn::LowerHalf(values), hn::Half<Tag>(), to);
    } else {
      hn::StoreU(values, tag, to);
    }
  }
  static HWY_INLINE Floats load(const float* from) { return load(kFloats, from); }
  static HWY_INLINE void store(Floats values, float* to) { store(values, kFloats, to); }
};

// Calls visit(index, part) for each vector of `count` floats, which are whole groups.
template <typename Visit>
HWY_INLINE void for_vectors(size_t count, const Visit& visit) {
  size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) visit(at, Part<false>());
  if constexpr (kLanes > kGroupChannels) {
    if (at < count) visit(at, Part<true>());
  }
}

// Of `count` floats, the vector at `at`, with `filler` past their end.
HWY_INLINE Floats load_or(float filler, const float* from, size_t at, size_t count) {
  return at + kLanes <= count ? load(from + at)
                              : hn::LoadNOr(all(filler), kFloats, from + at, count - at);
}

HWY_INLINE void store_within(Floats values, float* to, size_t at, size_t count) {
  if (at + kLanes <= count) {
    hn::StoreU(values, kFloats, to + at);
  } else {
    hn::StoreN(values, kFloats, to + at, count - at);
  }
}

// As fb::CpuFinish says. Where x86 is given a NaN, it returns the second operand.
HWY_INLINE Floats bounded(Floats values, Floats least, Floats most) {
  return hn::Min(most, hn::Max(least, values));
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
