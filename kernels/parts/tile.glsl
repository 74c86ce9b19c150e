// The pixels and channels that a workgroup owns: TILE_RUNS runs of RUN pixels, in one of BLOCKS.
// With DOWN_COLUMNS a run goes down a column, so that a window can reuse its loads; RUN divides
// ROWS then, and a run never leaves its item. With BY_UNIT no tile straddles two units, so that neither
// its sums nor a pixel's place in its run depend on what else is in the batch.

#define TILE_PIXELS (TILE_RUNS * RUN)
// A window that slides along the tile needs zeros between rows: the walk has GAP pixels there.
#define WALKED_COLUMNS (COLUMNS + GAP)

uint tile_block;
uint tile_unit;
uint tile_index;  // in its unit
uint tile_first;  // pixels before the tile, in the order of the walk
uint tile_limit;

// False for a surplus workgroup.
bool begin_tile() {
  const uint pixels = (BY_UNIT == 1 ? 1 : UNITS) * ROWS * WALKED_COLUMNS;
  // The blocks of a tile run together, while its input is still in the cache.
  const uint order = gl_WorkGroupID.y % BLOCKS * CEIL_DIV(pixels, TILE_PIXELS) + workgroup_x();
  tile_block = order % BLOCKS;
  tile_index = order / BLOCKS;
  tile_unit = BY_UNIT == 1 ? gl_WorkGroupID.y / BLOCKS : 0;
  tile_first = tile_unit * UNIT_PIXELS + tile_index * TILE_PIXELS;
  tile_limit = tile_unit * UNIT_PIXELS + pixels;
  return workgroup_x() * TILE_PIXELS < pixels;
}

Place place_in_tile(uint run, uint index) {
#if DOWN_COLUMNS
  const uint wanted = tile_first / RUN + run;
  const uint clamped = min(wanted, tile_limit / RUN - 1);
  const uint strip = clamped / COLUMNS;
  const uint row = strip * RUN + index;
  const uint column = clamped - strip * COLUMNS;
  return place_at(row * COLUMNS + column, row, column, strip / (ROWS / RUN), wanted == clamped);
#elif GAP > 0
  const uint wanted = tile_first + run;
  const uint row = min(wanted, tile_limit - 1) / WALKED_COLUMNS;
  const uint beyond = wanted - row * WALKED_COLUMNS;
  const uint column = min(beyond, COLUMNS - 1);
  return place_at(row * COLUMNS + column, row, column, row / ROWS, beyond == column);
#else
  return place_of_pixel(tile_first + run * RUN + index, tile_limit);
#endif
}

void places_of_run(uint run, out Place places[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) places[i] = place_in_tile(run, i);
}
