// Template: a dense layer of a gate. A thread takes TERMS inputs, a multiple of 4, for one group of
// outputs at a time.
// Weights: [input channel][output channel], with rows of zeros up to SLOTS * TERMS.
// Needs:   INPUTS, GROUPS, LANES, SLOTS, TERMS, WEIGHTS, BIAS, layer_weights(), RESULT(place, group, sums).

shared vec4 SELF(inputs)[2 * CEIL_DIV(INPUTS, 8)];

void SELF(take)(uint group, Group values) {
  SELF(inputs)[2 * group] = values[0];
  SELF(inputs)[2 * group + 1] = values[1];
}

void SELF(run)(Place place) {
  barrier();
  for (uint base = 0; base < GROUPS; base += LANES) {
    const uint group = min(base + THREAD % LANES, GROUPS - 1);
    const Group bias = float_weights(BIAS, group);
    Group sum = splat(0);
    for (uint batch = 0; batch < TERMS; batch += 4) {
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        const uint row = min(THREAD / LANES, SLOTS - 1) + (batch + i) * SLOTS;
        const uint term = min(row, INPUTS - 1);
        sum += Group(layer_weights(WEIGHTS, row * GROUPS + group)) * SELF(inputs)[term / 4][term % 4];
      }
    }
    sum = combine_slots(sum, false, THREAD % LANES, LANES, THREAD / LANES, SLOTS) + bias;
    if (THREAD < LANES && base + THREAD < GROUPS) RESULT(place, group, sum);
  }
}
