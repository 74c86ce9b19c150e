// The sum of the table's rows that a pixel's channels name.
// Needs: TAPS_PICKED, TABLE_ROWS in an item, table_row(), tap_weight().

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  values[0] = splat(0);
  for (uint tap = 0; tap < TAPS_PICKED; ++tap) {
    const float index = input_element(places[0].pixel, tap);
    if (index >= 0 && index < TABLE_ROWS) values[0] += Group(table_row(places[0].item, uint(index), group)) * tap_weight(places[0].pixel, tap);
  }
}
