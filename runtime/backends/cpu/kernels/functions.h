// The functions of expressions, as compiler/ir/expression.h names them.
#pragma once

#include "runtime/backends/cpu/kernels/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace ocrc::runtime::cpu::OCRC_ISA {

HWY_INLINE Floats exp(Floats x) { return hn::Exp(kFloats, hn::Min(all(100), x)); }

HWY_INLINE Floats log(Floats x) {
  const Floats outside = hn::IfThenElse(hn::Eq(x, all(0)), all(-kInfinity), hn::NaN(kFloats));
  return hn::IfThenElse(hn::Gt(x, all(0)), hn::Log(kFloats, x), outside);
}

HWY_INLINE Floats sigmoid(Floats x) { return hn::Div(all(1), hn::Add(all(1), exp(hn::Neg(x)))); }

HWY_INLINE Floats tanh(Floats x) { return hn::Tanh(kFloats, bounded(x, all(-10), all(10))); }

template <size_t kCount>
HWY_INLINE Floats polynomial(Floats x, const float (&from_lowest)[kCount]) {
  Floats sum = all_from(from_lowest + kCount - 1);
  OCRC_UNROLLED
  for (size_t i = 2; i <= kCount; ++i) sum = hn::MulAdd(sum, x, all_from(from_lowest + kCount - i));
  return sum;
}

// Abramowitz and Stegun 7.1.26: the error is under 1.5e-7.
HWY_INLINE Floats erf(Floats x) {
  static constexpr float kSeries[] = {0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F,
                                      1.061405429F};
  const Floats t = hn::Div(all(1), hn::MulAdd(hn::Abs(x), all(0.3275911F), all(1)));
  const Floats tail = hn::Mul(hn::Mul(t, polynomial(t, kSeries)), exp(hn::Neg(hn::Mul(x, x))));
  return hn::CopySign(hn::Sub(all(1), tail), x);
}

HWY_INLINE Floats gelu(Floats x) {
  const Floats half = hn::Mul(x, all(0.5F));
  return hn::MulAdd(half, erf(hn::Mul(x, all(0.70710678F))), half);
}

// GELU less ReLU is even, and next to nothing beyond 4. This fit to it is within 2.2e-4.
HWY_INLINE Floats quick_gelu(Floats x) {
  static constexpr float kFit[] = {-0.499678036F, 0.388538405F,   0.0451907934F,  -0.141171613F,
                                   0.0578744816F, -0.0099592008F, 0.000644484689F};
  const Floats size = hn::Min(hn::Abs(x), all(4));
  return hn::MulAdd(size, polynomial(size, kFit), hn::Max(all(0), x));
}

HWY_INLINE Floats hard_swish(Floats x) {
  return hn::Mul(x, bounded(hn::MulAdd(x, all(1.0F / 6), all(0.5F)), all(0), all(1)));
}

// A negative base keeps its sign under an odd power.
HWY_INLINE Floats pow(Floats x, Floats y) {
  const Floats size = exp(hn::Mul(y, hn::Log(kFloats, hn::Max(all(1.2e-38F), hn::Abs(x)))));
  const Floats parity = hn::NegMulAdd(hn::Floor(hn::Mul(y, all(0.5F))), all(2), y);
  return hn::IfThenElse(hn::Eq(parity, all(1)), hn::CopySign(size, x), size);
}

}  // namespace ocrc::runtime::cpu::OCRC_ISA
HWY_AFTER_NAMESPACE();
