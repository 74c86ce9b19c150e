// A recurrent layer, as Recurrence in compiler/ir/operations.h describes it. All sums are FP32.
// Tile:  a workgroup takes one direction of one sequence. Each of its LANES takes groups of units,
//        with all their gates, and its SLOTS threads split the terms of their sums.
// Needs: CELL, one of the CELL_ values; GATES, DIRECTIONS, BACKWARD, LAST_STATE, UNIT_GROUPS, CLIP;
//        STEP_ROWS and STEPS_RAGGED, of the input; WEIGHTS, UNIT_VALUES, layer_weights(), activationN().

#include "parts/slots.glsl"
#include "parts/finish.glsl"

#define LANE (THREAD % LANES)
#define SLOT (THREAD / LANES)
#define OWN_GROUPS CEIL_DIV(UNIT_GROUPS, LANES)
// A lane past the last group repeats it, and writes the same values.
#define FOR_OWN_GROUPS \
  [[unroll]] for (uint own = 0, group = LANE; own < OWN_GROUPS; group = min(++own * LANES + LANE, UNIT_GROUPS - 1))

// The hidden units. For CELL_GRU, they are followed by those that the reset gate has let through.
shared vec4 state[(CELL == CELL_GRU ? 4 : 2) * UNIT_GROUPS];

uint direction;

void publish(uint first, Group values[OWN_GROUPS]) {
  barrier();
  FOR_OWN_GROUPS {
    if (SLOT != 0) continue;
    state[2 * (first + group)] = values[own][0];
    state[2 * (first + group) + 1] = values[own][1];
  }
  barrier();
}

// The products of `count` gates' weights and the state from group `from` on. All their loads go out
// together, since the kernel is nothing but waiting for them.
void multiply(uint first_gate, uint count, uint from, uint group, inout Group sums[GATES]) {
  [[unroll]] for (uint gate = first_gate; gate < first_gate + count; ++gate) sums[gate] = splat(0);
  for (uint quad = SLOT; quad < 2 * UNIT_GROUPS; quad += SLOTS) {
    const vec4 factors = state[2 * from + quad];
    [[unroll]] for (uint gate = first_gate; gate < first_gate + count; ++gate) {
      const uint row = (direction * GATES + gate) * 8 * UNIT_GROUPS + 4 * quad;
      [[unroll]] for (uint i = 0; i < 4; ++i) sums[gate] += Group(layer_weights(WEIGHTS, (row + i) * UNIT_GROUPS + group)) * factors[i];
    }
  }
  [[unroll]] for (uint gate = first_gate; gate < first_gate + count; ++gate) {
    sums[gate] = combine_slots(sums[gate], false, LANE, LANES, SLOT, SLOTS);
  }
}

Group unit_values(uint which, uint group) { return float_weights(UNIT_VALUES, (3 * direction + which) * UNIT_GROUPS + group); }

Group clipped(Group sum) { return op_min(op_max(sum, splat(-CLIP)), splat(CLIP)); }

void advance(uint pixel, inout Group hidden[OWN_GROUPS], inout Group cell[OWN_GROUPS]) {
#define ADDEND(gate) Group(input_load(pixel, (direction * GATES + gate) * UNIT_GROUPS + group))
  Group sums[GATES];
#if CELL == CELL_GRU
  Group kept[OWN_GROUPS];
  FOR_OWN_GROUPS {
    multiply(1, 1, 0, group, sums);
    kept[own] = op_mul(activation0(clipped(ADDEND(1) + sums[1])), hidden[own]);
  }
  publish(UNIT_GROUPS, kept);
#endif
  FOR_OWN_GROUPS {
    Group addends[GATES];
    [[unroll]] for (uint gate = 0; gate < GATES; ++gate) addends[gate] = ADDEND(gate);
    multiply(0, CELL == CELL_GRU ? 1 : GATES, 0, group, sums);
#if CELL == CELL_LSTM
#define OPEN(gate) activation0(clipped(addends[gate] + sums[gate] + op_mul(unit_values(gate, group), cell[own])))
    cell[own] = op_mul(OPEN(2), cell[own]) + op_mul(OPEN(0), activation1(clipped(addends[3] + sums[3])));
    hidden[own] = op_mul(OPEN(1), activation2(cell[own]));
#elif GATES == 3
#if CELL == CELL_GRU
    multiply(2, 1, UNIT_GROUPS, group, sums);
#else
    sums[2] = op_mul(activation0(clipped(addends[1] + sums[1])), sums[2] + unit_values(0, group));
#endif
    const Group fresh = activation1(clipped(addends[2] + sums[2]));
    hidden[own] = fresh + op_mul(activation0(clipped(addends[0] + sums[0])), hidden[own] - fresh);
#else
    hidden[own] = activation0(clipped(addends[0] + sums[0]));
#endif
  }
}

void store(uint pixel, uint first, Group values[OWN_GROUPS]) {
  const Place place = place_of_pixel(pixel, UNITS * UNIT_PIXELS);
  FOR_OWN_GROUPS {
    if (SLOT == 0 && own * LANES + LANE < UNIT_GROUPS) finish(place, first + group, values[own]);
  }
}

void main() {
  direction = workgroup_x() % DIRECTIONS;
  const uint sequence = workgroup_x() / DIRECTIONS;
  const uint item = sequence / COLUMNS;
  if (item >= geometry.items) return;
  const uvec2 rows = units_of_item(item, STEPS_RAGGED == 1) * STEP_ROWS;
  const uint steps = uint(clamp(start_element(sequence, 16 * UNIT_GROUPS * DIRECTIONS), 0, rows.y - rows.x));

  Group hidden[OWN_GROUPS];
  Group cell[OWN_GROUPS];
  FOR_OWN_GROUPS {
    hidden[own] = Group(start_load(sequence, 2 * direction * UNIT_GROUPS + group));
    cell[own] = Group(start_load(sequence, (2 * direction + 1) * UNIT_GROUPS + group));
  }
  for (uint i = 0; i < steps; ++i) {
    const uint pixel = (rows.x + (BACKWARD == 1 || direction == 1 ? steps - 1 - i : i)) * COLUMNS + sequence % COLUMNS;
    publish(0, hidden);
    advance(pixel, hidden, cell);
    if (LAST_STATE == 0) store(pixel, direction * UNIT_GROUPS, hidden);
  }
#if LAST_STATE
  store(sequence, 2 * direction * UNIT_GROUPS, hidden);
  store(sequence, (2 * direction + 1) * UNIT_GROUPS, cell);
#else
  FOR_OWN_GROUPS hidden[own] = splat(0);
  for (uint row = rows.x + steps; row < rows.y; ++row) store(row * COLUMNS + sequence % COLUMNS, direction * UNIT_GROUPS, hidden);
#endif
  report_overflow();
}
