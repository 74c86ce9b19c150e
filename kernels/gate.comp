// Each item's mean, then up to two small dense layers on it: the squeeze-excite gate.
// Tile:  a workgroup takes one item. Its threads split each sum's terms among them.
// Input: the `partials` that sweep.glsl left, added in an order that depends on the item alone.
// Needs: LAYERS, each an instance of parts/gate_layer.glsl; MEAN_GROUPS, MEAN_LANES, MEAN_SLOTS;
//        SOURCE_RAGGED, SOURCE_UNIT_PIXELS, SOURCE_TILE_PIXELS.

void main() {
  const uint item = workgroup_x();
  if (item >= geometry.items) return;
  const uvec2 span = units_of_item(item, SOURCE_RAGGED == 1);
  const Place place = place_of_pixel(item, geometry.items);
  const uint tiles = CEIL_DIV(SOURCE_UNIT_PIXELS, SOURCE_TILE_PIXELS);
  const uint terms = (span.y - span.x) * tiles;
  const uint lane = THREAD % MEAN_LANES;
  const uint slot = THREAD / MEAN_LANES;
  for (uint base = 0; base < MEAN_GROUPS; base += MEAN_LANES) {
    const uint group = min(base + lane, MEAN_GROUPS - 1);
    Group sum = splat(0);
    // Four loads at a time, since the kernel is nothing but waiting for them.
    for (uint batch = slot; slot < MEAN_SLOTS && batch < terms; batch += 4 * MEAN_SLOTS) {
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        const uint term = batch + i * MEAN_SLOTS;
        const uint at = 2 * ((span.x * tiles + min(term, terms - 1)) * MEAN_GROUPS + group);
        sum += Group(partials[at], partials[at + 1]) * (term < terms ? 1.0 : 0.0);
      }
    }
    sum = combine_slots(sum, false, lane, MEAN_LANES, slot, MEAN_SLOTS) / float((span.y - span.x) * SOURCE_UNIT_PIXELS);
    if (slot != 0 || base + lane >= MEAN_GROUPS) continue;
#if LAYERS == 0
    finish(place, group, sum);
#else
    first_take(group, sum);
#endif
  }
#if LAYERS > 0
  first_run(place);
#endif
#if LAYERS > 1
  second_run(place);
#endif
  report_overflow();
}
