// Each thread counts the channels that come before each of its own: a sort with nothing to wait for.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const Group own = Group(input_load(places[0].pixel, group));
  const Group order = Group(0, 1, 2, 3, 4, 5, 6, 7);
  values[0] = splat(0);
  for (uint source = 0; source < INPUT_GROUPS; ++source) {
    const Group others = Group(input_load(places[0].pixel, source));
    [[unroll]] for (uint i = 0; i < 8; ++i) {
      if (8 * source + i >= INPUT_CHANNELS) break;
      const Group other = splat(others[i / 4][i % 4]);
      if (source < group) {
        values[0] += splat(1) - op_less(other, own);
      } else {
        values[0] += op_less(own, other);
        if (source == group) values[0] += op_keep(op_equal(own, other), op_less(splat(i), order));
      }
    }
  }
}
