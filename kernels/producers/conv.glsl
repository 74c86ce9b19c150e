// Convolution as an implicit GEMM on a register tile, fed straight from buffers.
// Weights: [tap][input channel][output channel], at WINDOW_WEIGHTS; FP32 bias at WINDOW_BIAS.

void produce(uint run, Place places[RUN], uint group, out Sum sums[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) sums[i] = Sum(float_weights(WINDOW_BIAS, group));
  uint weight = group;
  [[dont_unroll]] for (uint tap = 0; tap < TAPS; ++tap) {
    uint pixels[RUN];
    bool inside[RUN];
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      inside[i] = window_pixel(places[i], tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS, pixels[i]);
    }
    [[dont_unroll]] for (uint source = 0; source < INPUT_GROUPS; ++source) {
      Sum values[RUN];
      [[unroll]] for (uint i = 0; i < RUN; ++i) {
        values[i] = inside[i] ? Sum(input_load(pixels[i], source)) : Sum(0);
      }
      [[unroll]] for (uint channel = 0; channel < 8; ++channel, weight += GROUPS) {
        const Sum row = Sum(window_weights(WINDOW_WEIGHTS, weight));
        [[unroll]] for (uint i = 0; i < RUN; ++i) {
          const WindowLanes value = WindowLanes(values[i][channel / 4][channel % 4]);
          sums[i][0] = fma(value, row[0], sums[i][0]);
          sums[i][1] = fma(value, row[1], sums[i][1]);
        }
      }
    }
  }
}
