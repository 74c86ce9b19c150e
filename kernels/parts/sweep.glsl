// Finishes a tile: a thread keeps to one channel group and steps through the runs.
// With SUMS the tile's sums go to `partials`, as [unit][tile][channel], for gate.comp.
// With MAP_SINK the 16 channels are a 4x4 block of probabilities, which go to `port` as bytes.
// Needs: produce(), GROUPS, TILE_GROUPS in a block.

#if SUMS
#include "parts/slots.glsl"
#endif

void sweep(uint block) {
  const uint slots = WORKGROUP / TILE_GROUPS;
  const uint lane = THREAD % TILE_GROUPS;
  const uint slot = THREAD / TILE_GROUPS;
  const uint group = block * TILE_GROUPS + lane;
  const bool working = slot < slots && group < GROUPS;
  Group total = splat(0);
  for (uint pass = 0; pass < CEIL_DIV(TILE_RUNS, slots); ++pass) {
    const uint run = pass * slots + slot;
    Place places[RUN];
    places_of_run(run, places);
    if (!working || run >= TILE_RUNS || !places[0].valid) continue;
    Sum values[RUN];
    produce(run, places, group, values);
#if FEW_REGISTERS && RUN > 1
    // Worked out again, so that they need no registers while the sums are made.
    places_of_run(run + geometry.zero, places);
#endif
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      if (!places[i].valid) continue;
      const Group result = finish(places[i], group, values[i]);
      total += result;
#if MAP_SINK
      const uint word = (places[i].row * 4 + group * 2) * COLUMNS + places[i].column;
      // The port starts as zeros, and most of a page is background that need not cross the bus.
      [[unroll]] for (uint row = 0; row < 2; ++row) {
        const uint bytes = packUnorm4x8(result[row]);
        if (bytes != 0) port[word + row * COLUMNS] = bytes;
      }
#endif
    }
  }
#if SUMS
  total = combine_slots(total, false, lane, TILE_GROUPS, slot, slots);
  if (working && slot == 0) {
    const uint at = 2 * ((tile_unit * CEIL_DIV(UNIT_PIXELS, TILE_PIXELS) + tile_index) * GROUPS + group);
    partials[at] = total[0];
    partials[at + 1] = total[1];
  }
#endif
}

void end_sweeps() {}
