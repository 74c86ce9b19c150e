// Writes a float32 port in the model's own layout, one element a thread.
// The generated locate() turns an item's flat index into a row, a column and a channel.

void main() {
  const uint index = workgroup_x() * WORKGROUP + THREAD;
  const uint item = index / ITEM_ELEMENTS;
  if (item >= geometry.items) return;
  const uvec3 at = locate(index - item * ITEM_ELEMENTS);
  const uint first_row = item * (RAGGED == 1 ? ITEM_GRANULES : 1) * ROWS;
  port[index] = input_element((first_row + at.x) * COLUMNS + at.y, at.z);
}
