// The functions that generated expressions call, named as in compiler/ir/expression.h.
// Needs: QUICK_GELU, set where the result is only FP16.

// The tanh form, with coefficients fitted to the exact function: the error is under 3e-4.
#define GELU_LINEAR 0.80015708
#define GELU_CUBIC 0.03470089

// Abramowitz and Stegun 7.1.26: the error is under 1.5e-7.
vec4 erf4(vec4 x) {
  const vec4 t = 1 / (1 + 0.3275911 * abs(x));
  const vec4 series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return sign(x) * (1 - series * exp(-x * x));
}

vec4 sigmoid4(vec4 x) { return 1 / (1 + exp(min(-x, 80))); }

vec4 gelu4(vec4 x) {
#if QUICK_GELU
  return x * sigmoid4(x * (2 * GELU_LINEAR + 2 * GELU_CUBIC * x * x));
#else
  return 0.5 * x * (1 + erf4(x * 0.70710678));
#endif
}

// GLSL leaves a base that is not positive undefined.
vec4 pow4(vec4 x, vec4 y) {
  const bvec4 odd = equal(mod(y, 2), vec4(1));
  const vec4 magnitude = pow(max(abs(x), 1.2e-38), y);
  return mix(magnitude, magnitude * sign(x), odd);
}

#define UNARY(name, formula) \
  vec4 name(vec4 x) { return formula; } \
  Group name(Group x) { return Group(name(x[0]), name(x[1])); }
#define BINARY(name, formula) \
  vec4 name(vec4 x, vec4 y) { return formula; } \
  Group name(Group x, Group y) { return Group(name(x[0], y[0]), name(x[1], y[1])); }

UNARY(op_abs, abs(x))
UNARY(op_erf, erf4(x))
UNARY(op_exp, exp(x))
UNARY(op_gelu, gelu4(x))
UNARY(op_hard_swish, x * clamp(x * (1.0 / 6) + 0.5, 0, 1))
UNARY(op_log, log(x))
UNARY(op_sigmoid, sigmoid4(x))
UNARY(op_silu, x * sigmoid4(x))
UNARY(op_sqrt, sqrt(x))
UNARY(op_tanh, tanh(clamp(x, -10, 10)))
UNARY(op_floor, floor(x))
// By the bits, since a driver may assume that there is none.
UNARY(op_is_nan, vec4(greaterThan(floatBitsToUint(x) & 0x7FFFFFFFu, uvec4(0x7F800000u))))
UNARY(op_round, roundEven(x))
UNARY(op_sin, sin(x))
UNARY(op_trunc, trunc(x))
BINARY(op_equal, vec4(equal(x, y)))
BINARY(op_keep, mix(vec4(0), x, notEqual(y, vec4(0))))
BINARY(op_less, vec4(lessThan(x, y)))
BINARY(op_add, x + y)
BINARY(op_sub, x - y)
BINARY(op_mul, x * y)
BINARY(op_div, x / y)
BINARY(op_min, min(x, y))
BINARY(op_max, max(x, y))
BINARY(op_pow, pow4(x, y))

#if HALF_ARITHMETIC
// The activations that are safe in packed FP16, at twice the rate.
f16vec2 op_min(f16vec2 x, f16vec2 y) { return min(x, y); }
f16vec2 op_max(f16vec2 x, f16vec2 y) { return max(x, y); }

f16vec2 op_hard_swish(f16vec2 x) {
  return x * clamp(fma(x, f16vec2(1.0 / 6), f16vec2(0.5)), f16vec2(0), f16vec2(1));
}

f16vec2 op_gelu(f16vec2 x) {
  // Some drivers' tanh overflows inside; it has reached 1 well before this.
  const f16vec2 near = clamp(x, f16vec2(-4), f16vec2(4));
  const f16vec2 half_x = x * float16_t(0.5);
  return fma(half_x, tanh(near * fma(near * near, f16vec2(GELU_CUBIC), f16vec2(GELU_LINEAR))), half_x);
}
#endif
