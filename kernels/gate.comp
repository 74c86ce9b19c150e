// Each item's mean, then up to two small dense layers on it: the squeeze-excite gate.
// Tile:    a workgroup takes one item. Its threads split each sum's terms among them.
// Input:   the `partials` that sweep.glsl left, added in an order that depends on the item alone.
// Weights: [input channel][output channel]. Sizes are push constants, so gates share a pipeline.
//          They start with the width, the weights and the bias of each layer, the mean first.
// Needs:   LAYERS, LAST_WORD, SOURCE_RAGGED, SOURCE_UNIT_PIXELS, SOURCE_TILE_PIXELS; hidden() after layer 1.

#include "parts/slots.glsl"
#include "parts/finish.glsl"

// The input of each dense layer.
shared vec4 vectors[max(LAYERS, 1) * VECTOR_WORDS];

// Layer 0 is the mean; its `first` is an index into the partials, and its bias is unused.
void run_layer(uint layer, Place place, uint first, uint terms, uint groups, uint bias, float scale) {
  const uint lanes = min(groups, WORKGROUP);
  const uint slots = min(WORKGROUP / lanes, CEIL_DIV(terms, 4));
  const uint lane = THREAD % lanes;
  const uint slot = THREAD / lanes;
  for (uint base = 0; base < groups; base += lanes) {
    const uint group = min(base + lane, groups - 1);
    const Group offset = layer == 0 ? splat(0) : float_weights(bias, group);
    Group sum = splat(0);
    // Four loads at a time, since the kernel is nothing but waiting for them.
    for (uint batch = slot; slot < slots && batch < terms; batch += 4 * slots) {
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        const uint term = min(batch + i * slots, terms - 1);
        Group value;
        if (layer == 0) {
          const uint at = 2 * ((first + term) * groups + group);
          value = Group(partials[at], partials[at + 1]);
        } else {
          value = Group(layer_weights(first, term * groups + group)) *
                  vectors[(layer - 1) * VECTOR_WORDS + term / 4][term % 4];
        }
        sum += batch + i * slots < terms ? value : splat(0);
      }
    }
    sum = combine_slots(sum, false, lane, lanes, slot, slots) * scale + offset;
    if (slot != 0 || base + lane >= groups) continue;
    if (layer == LAYERS) {
      finish(place, group, sum);
    } else {
      if (layer == 1) sum = hidden(place, group, sum);
      vectors[layer * VECTOR_WORDS + 2 * group] = sum[0];
      vectors[layer * VECTOR_WORDS + 2 * group + 1] = sum[1];
    }
  }
  barrier();
}

void main() {
  const uint item = workgroup_x();
  if (item >= geometry.items) return;
  // Brings the weights into the cache while the sums are on their way.
  uint early = 0;
  [[unroll]] for (uint i = 0; i < 4; ++i) early |= weights[min(2 * (i * WORKGROUP + THREAD), LAST_WORD)].x;
#if !SOURCE_RAGGED
  const uvec2 span = uvec2(item, item + 1);
#elif BATCHED
  const uvec2 span = granule_table[granule_table[item].w].yz;
#else
  const uvec2 span = uvec2(0, geometry.granules);
#endif
  const Place place = place_of_pixel(item, geometry.items);
  const uint units = span.y - span.x;
  const uint tiles = CEIL_DIV(SOURCE_UNIT_PIXELS, SOURCE_TILE_PIXELS);
  // One copy of the code for all layers: fetching it takes longer than running it.
  uint terms = units * tiles;
  [[dont_unroll]] for (uint layer = 0; layer <= LAYERS; ++layer) {
    const uint width = push.words[3 * layer];
    run_layer(layer, place, layer == 0 ? span.x * tiles : push.words[3 * layer + 1], terms, CEIL_DIV(width, 8),
              push.words[3 * layer + 2], layer == 0 ? 1 / float(units * SOURCE_UNIT_PIXELS) : 1);
    terms = width;
  }
  // Never true, but it keeps the early reads.
  if ((early & geometry.zero) != 0) overflowed = 1;
  report_overflow();
}
