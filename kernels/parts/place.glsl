// Where a pixel lies in the batch.
// Rows come in units: granules where they are ragged, otherwise whole items.
// Needs: ROWS in a unit, COLUMNS, RAGGED, BATCHED.

#if RAGGED
#define UNITS geometry.granules
#else
#define UNITS geometry.items
#endif
#define UNIT_PIXELS (ROWS * COLUMNS)

struct Place {
  uint pixel;  // in the whole batch, as is the row
  uint row;
  uint column;
  uint item;
  uint begin;  // the item's units
  uint end;
  bool valid;  // false for a stand-in past the end, which is safe to read but must not be written
};

// Whatever of this a kernel does not use costs nothing.
Place place_at(uint pixel, uint row, uint column, uint unit, bool valid) {
#if !RAGGED
  const uvec3 span = uvec3(unit, unit, unit + 1);
#elif BATCHED
  const uvec3 span = granule_table[unit].xyz;
#else
  const uvec3 span = uvec3(0, 0, geometry.granules);
#endif
  return Place(pixel, row, column, span.x, span.y, span.z, valid);
}

Place place_of_pixel(uint wanted, uint end_pixel) {
  const uint pixel = min(wanted, end_pixel - 1);
  const uint row = pixel / COLUMNS;
  return place_at(pixel, row, pixel - row * COLUMNS, row / ROWS, wanted < end_pixel);
}

// The first of an item's units, and their end, in a tensor that may be other than the kernel's own.
uvec2 units_of_item(uint item, bool ragged) {
  if (!ragged) return uvec2(item, item + 1);
  return BATCHED == 1 ? granule_table[granule_table[item].w].yz : uvec2(0, geometry.granules);
}

uint row_in_item(Place place) { return place.row - place.begin * ROWS; }
