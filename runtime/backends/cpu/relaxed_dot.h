// WebAssembly's dot product of bytes is defined only while its second operand has 7 bits. With 8,
// an engine does what its CPU does, and always the same. So we try it, and see which that is.
#pragma once

#if __wasm_relaxed_simd__
#include <wasm_simd128.h>

namespace ocrc::runtime::cpu {

// What it takes the second operand for. x86 with VNNI has the first kind, and Arm's sdot the
// second.
enum class RelaxedDot { kUnsigned, kSigned, kInexact };

inline RelaxedDot relaxed_dot_kind() {
  static const RelaxedDot kKind = [] {
    // Volatile, so that no compiler works it out. Sums in 16 bits would overflow in either sign.
    volatile v128_t weights = wasm_i32x4_make(0x7F7F7F7F, -0x7E7E7E7F, 0x7F7F7F7F, -0x7E7E7E7F);
    volatile v128_t levels = wasm_i32x4_make(-1, -1, -0x7F7F7F80, -0x7F7F7F80);
    const v128_t sums =
        wasm_i32x4_relaxed_dot_i8x16_i7x16_add(weights, levels, wasm_i32x4_splat(0));
    const auto holds_with = [&](int all_bits, int top_bit) {
      const v128_t exact = wasm_i32x4_mul(wasm_i32x4_make(all_bits, -all_bits, top_bit, -top_bit),
                                          wasm_i32x4_splat(4 * 127));
      return wasm_i32x4_all_true(wasm_i32x4_eq(sums, exact));
    };
    if (holds_with(255, 128)) return RelaxedDot::kUnsigned;
    return holds_with(-1, -128) ? RelaxedDot::kSigned : RelaxedDot::kInexact;
  }();
  return kKind;
}

}  // namespace ocrc::runtime::cpu
#endif
