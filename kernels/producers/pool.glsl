// Average or maximum pooling. Taps up to ZEROS_BEFORE and ZEROS_AFTER outside the item count as
// zeros; those farther out are ignored.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  Group result = splat(AVERAGE == 1 ? 0 : kLowest);
  float taps = 0;
  for (uint tap = 0; tap < TAPS; ++tap) {
    const uvec2 position = window_position(places[0], tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS);
    const uvec2 size = input_size(places[0]);
    const bool counts = all(lessThan(position + ZEROS_BEFORE, size + ZEROS_BEFORE + ZEROS_AFTER));
    const Group value = all(lessThan(position, size)) ? Group(input_load(input_pixel(places[0], position), group))
                        : splat(AVERAGE == 1 || counts ? 0 : kLowest);
    result = AVERAGE == 1 ? result + value : op_max(result, value);
    taps += counts ? 1 : 0;
  }
  values[0] = AVERAGE == 1 ? result * (1 / taps) : result;
}
