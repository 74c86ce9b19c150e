// Depthwise convolution of a run that goes down a column: each input column is loaded once for
// all the run's pixels. A dilated window has runs of one.
// Weights: [tap][channel], at WINDOW_WEIGHTS; FP32 bias at WINDOW_BIAS.

#define COLUMN_LOADS ((RUN - 1) * STRIDE_ROWS + WINDOW_ROWS)

WindowSum column_value(Place first, uint group, uint down, uint across) {
  uint pixel;
  return window_pixel(first, down, across, pixel) ? WindowSum(input_load(pixel, group)) : WindowSum(0);
}

WindowSum tap_weight(uint group, uint down, uint across) {
  return WindowSum(window_weights(WINDOW_WEIGHTS, (down * WINDOW_COLUMNS + across) * INPUT_GROUPS + group));
}

void add_product(WindowSum value, WindowSum weight, inout WindowSum sum) {
  sum[0] = fma(value[0], weight[0], sum[0]);
  sum[1] = fma(value[1], weight[1], sum[1]);
}

// Both orders give the same bits.
void add_column(Place first, uint group, uint across, inout WindowSum sums[RUN]) {
#if FEW_REGISTERS
  // Each value is used up as it arrives.
  WindowSum taps[WINDOW_ROWS];
  [[unroll]] for (uint row = 0; row < COLUMN_LOADS; ++row) {
    if (row < WINDOW_ROWS) taps[row] = tap_weight(group, row, across);
    const WindowSum value = column_value(first, group, row, across);
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      const uint down = row - i * STRIDE_ROWS;
      if (down < WINDOW_ROWS) add_product(value, taps[down], sums[i]);
    }
  }
#else
  // All the loads are in flight at once.
  WindowSum values[COLUMN_LOADS];
  [[unroll]] for (uint row = 0; row < COLUMN_LOADS; ++row) values[row] = column_value(first, group, row, across);
  [[unroll]] for (uint down = 0; down < WINDOW_ROWS; ++down) {
    const WindowSum weight = tap_weight(group, down, across);
    [[unroll]] for (uint i = 0; i < RUN; ++i) add_product(values[i * STRIDE_ROWS + down], weight, sums[i]);
  }
#endif
}

void depthwise(Place places[RUN], uint group, out WindowSum sums[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) sums[i] = WindowSum(float_weights(WINDOW_BIAS, group));
#if WINDOW_COLUMNS == 1 || (WINDOW_COLUMNS <= 3 && !FEW_REGISTERS)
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
