// Convolution as an implicit GEMM on a register tile, fed straight from buffers.
// Weights: [tap][input channel][output channel], at WINDOW_WEIGHTS; FP32 bias at WINDOW_BIAS.
// With HALF_PRODUCTS but not HALF_SUMS, each input group is summed in packed FP16, at twice the
// rate, and only then added to the FP32 sums.

#if HALF_PRODUCTS
#define Products HalfGroup
#define Lanes f16vec4
#else
#define Products Group
#define Lanes vec4
#endif

// In place of a pixel, since on Mali a flag beside it would take a whole register.
const uint kOutside = ~0u;

void add_products(Products values[RUN], uint weight, inout Products sums[RUN]) {
  [[unroll]] for (uint channel = 0; channel < 8; ++channel) {
    const Products row = Products(window_weights(WINDOW_WEIGHTS, weight + channel * GROUPS));
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      const Lanes value = Lanes(values[i][channel / 4][channel % 4]);
      sums[i][0] = fma(value, row[0], sums[i][0]);
      sums[i][1] = fma(value, row[1], sums[i][1]);
    }
  }
}

void produce(uint run, Place places[RUN], uint group, out Sum sums[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) sums[i] = Sum(float_weights(WINDOW_BIAS, group));
  uint weight = group;
  // A loop that runs once would still hold its registers.
#if TAPS > 1
  [[dont_unroll]]
#endif
  for (uint tap = 0; tap < TAPS; ++tap) {
    uint pixels[RUN];
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      if (!window_pixel(places[i], tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS, pixels[i])) pixels[i] = kOutside;
    }
    [[dont_unroll]] for (uint source = 0; source < INPUT_GROUPS; ++source, weight += 8 * GROUPS) {
      Products values[RUN];
      [[unroll]] for (uint i = 0; i < RUN; ++i) {
        values[i] = DENSE == 1 || pixels[i] != kOutside ? Products(input_load(pixels[i], source)) : Products(0);
      }
#if HALF_PRODUCTS && !HALF_SUMS
      Products parts[RUN];
      [[unroll]] for (uint i = 0; i < RUN; ++i) parts[i] = Products(0);
      add_products(values, weight, parts);
      [[unroll]] for (uint i = 0; i < RUN; ++i) sums[i] += Sum(parts[i]);
#else
      add_products(values, weight, sums);
#endif
    }
  }
#if HALF_PRODUCTS && !HALF_SUMS
  [[unroll]] for (uint i = 0; i < RUN; ++i) watch(HalfGroup(sums[i]));
#endif
}
