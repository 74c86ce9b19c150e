// Depthwise convolution of a run that goes down a column: each input column is loaded once for
// all the run's pixels. A dilated window has runs of one.
// Weights: [tap][channel], at WINDOW_WEIGHTS; FP32 bias at WINDOW_BIAS.

#define COLUMN_LOADS ((RUN - 1) * STRIDE_ROWS + WINDOW_ROWS)

void add_column(Place first, uint group, uint across, inout WindowSum sums[RUN]) {
  WindowSum values[COLUMN_LOADS];
  [[unroll]] for (uint down = 0; down < COLUMN_LOADS; ++down) {
    uint pixel;
    const bool inside = window_pixel(first, down, across, pixel);
    values[down] = inside ? WindowSum(input_load(pixel, group)) : WindowSum(0);
  }
  [[unroll]] for (uint down = 0; down < WINDOW_ROWS; ++down) {
    const uint tap = down * WINDOW_COLUMNS + across;
    const WindowSum weight = WindowSum(window_weights(WINDOW_WEIGHTS, tap * INPUT_GROUPS + group));
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      sums[i][0] = fma(values[i * STRIDE_ROWS + down][0], weight[0], sums[i][0]);
      sums[i][1] = fma(values[i * STRIDE_ROWS + down][1], weight[1], sums[i][1]);
    }
  }
}

void depthwise(Place places[RUN], uint group, out WindowSum sums[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) sums[i] = WindowSum(float_weights(WINDOW_BIAS, group));
#if WINDOW_COLUMNS <= 3
  [[unroll]]
#else
  [[dont_unroll]]
#endif
  for (uint across = 0; across < WINDOW_COLUMNS; ++across) add_column(places[0], group, across, sums);
}

#if !USES_MATRIX
void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  depthwise(places, group, values);
}
#endif
