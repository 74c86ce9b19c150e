// Each thread looks through all of a pixel's indices for its own channels, so no two write to one.
// Needs: UPDATES; merged(old, update), for groups.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const uint pixel = places[0].pixel;
  const vec4 low = 8 * group + vec4(0, 1, 2, 3);
  values[0] = Group(input_load(pixel, group));
  for (uint source = 0; source < CEIL_DIV(UPDATES, 8); ++source) {
    const Group indices = keep_channels(Group(indices_load(pixel, source)), source, UPDATES, -1);
    const Group places_in_group = op_floor(indices * 0.125);
    if (sum_of(op_equal(places_in_group, splat(group))) == 0) continue;
    const Group updates = Group(updates_load(pixel, source));
    [[unroll]] for (uint i = 0; i < 8; ++i) {
      const vec4 index = vec4(indices[i / 4][i % 4]);
      const Group result = merged(values[0], splat(updates[i / 4][i % 4]));
      values[0] = Group(mix(values[0][0], result[0], equal(low, index)), mix(values[0][1], result[1], equal(low + 4, index)));
    }
  }
}
