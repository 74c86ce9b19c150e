// Reads a float32 port in the model's own layout.
// Needs: SOURCE_STRIDES (row, column, channel), SOURCE_CHANNELS, ITEM_ELEMENTS, BLOCKED.

float element(Place place, uint channel) {
  uvec3 at = uvec3(row_in_item(place), place.column, channel);
#if BLOCKED
  at = uvec3(2 * at.x + channel / 8, 2 * at.y + channel / 4 % 2, channel % 4);
  if (at.z >= SOURCE_CHANNELS) return 0;
#endif
  at *= SOURCE_STRIDES;
  return port[place.item * ITEM_ELEMENTS + at.x + at.y + at.z];
}
