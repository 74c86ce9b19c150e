// Each channel's maximum over a row of the input, or with WHOLE_ITEM over an item.
// Needs: INPUT_RAGGED.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const uvec2 rows = WHOLE_ITEM == 1 ? units_of_item(places[0].item, INPUT_RAGGED == 1) * INPUT_ROWS : places[0].row + uvec2(0, 1);
  const uint last = rows.y * INPUT_COLUMNS - 1;
  values[0] = Group(input_load(last, group));
  // Four loads at a time, since the kernel is nothing but waiting for them.
  for (uint pixel = rows.x * INPUT_COLUMNS; pixel < last; pixel += 4) {
    [[unroll]] for (uint i = 0; i < 4; ++i) values[0] = op_max(values[0], Group(input_load(min(pixel + i, last), group)));
  }
}
