// Merges the PARTS records that classify.glsl left for each step into its best class, that class's
// probability and the last class's.
// Tile: SLOTS threads share a step and take its records in turn.

#include "parts/slots.glsl"

#define LANES (WORKGROUP / SLOTS)

void main() {
  const uint lane = THREAD % LANES;
  const uint slot = THREAD / LANES;
  const uint steps = UNITS * UNIT_PIXELS;
  const Place place = place_of_pixel(workgroup_x() * LANES + lane, steps);

  vec4 records[CEIL_DIV(PARTS, SLOTS)];
  vec4 tops = vec4(kLowest);
  [[unroll]] for (uint i = 0; i < records.length(); ++i) {
    const uint part = i * SLOTS + slot;
    records[i] = part < PARTS ? partials[part * steps + place.pixel] : vec4(kLowest, 0, 0, kLowest);
    tops = max(tops, records[i]);
  }
  tops = combine_slots(Group(tops, tops), true, lane, LANES, slot, SLOTS)[0];

  float sum = 0;
  float negated_class = kLowest;  // so that of equal logits the first wins
  [[unroll]] for (uint i = 0; i < records.length(); ++i) {
    sum += records[i].y * exp(records[i].x - tops.x);
    if (records[i].x == tops.x) negated_class = max(negated_class, -records[i].z);
  }
  sum = combine_slots(splat(sum), false, lane, LANES, slot, SLOTS)[0].x;
  negated_class = combine_slots(splat(negated_class), true, lane, LANES, slot, SLOTS)[0].x;

  if (!place.valid || slot != 0) return;
  classes[place.pixel] = min(uint(-negated_class), CLASSES - 1);
  scores[place.pixel] = min(vec2(1, exp(tops.w - tops.x)) / sum, 1);
}
