// Merges the PARTS records that classify.glsl left for each step into its best class, that class's
// probability and the last class's; and, where only some are allowed, the best of those.
// Tile: SLOTS threads share a step and take its records in turn.

#include "parts/rank.glsl"
#include "parts/slots.glsl"

#define LANES (WORKGROUP / SLOTS)

void main() {
  const uint lane = THREAD % LANES;
  const uint slot = THREAD / LANES;
  const uint steps = UNITS * UNIT_PIXELS;
  const Place place = place_of_pixel(workgroup_x() * LANES + lane, steps);

  vec3 records[CEIL_DIV(PARTS, SLOTS)];
  float top = kLowest;
  uint rank = 0;
  [[unroll]] for (uint i = 0; i < records.length(); ++i) {
    const uint part = i * SLOTS + slot;
    const uvec4 record = part < PARTS ? partials[part * steps + place.pixel] : uvec4(floatBitsToUint(kLowest), 0, 0, 0);
    records[i] = uintBitsToFloat(record.xyz);
    top = max(top, records[i].x);
    rank = max(rank, record.w);
  }
  const float last = uintBitsToFloat(partials[PARTS * steps + place.pixel].x);
  const vec4 own = vec4(top, logit_of_rank(rank), 0, 0);
  const vec2 tops = combine_slots(Group(own, own), true, lane, LANES, slot, SLOTS)[0].xy;

  float sum = 0;
  // The best class and the best allowed one, negated so that of equal logits the first wins.
  vec4 negated = vec4(kLowest);
  if (rank != 0 && own.y == tops.y) negated.y = -float(class_of_rank(rank));
  [[unroll]] for (uint i = 0; i < records.length(); ++i) {
    sum += records[i].y * exp(records[i].x - tops.x);
    if (records[i].x == tops.x) negated.x = max(negated.x, -records[i].z);
  }
  sum = combine_slots(splat(sum), false, lane, LANES, slot, SLOTS)[0].x;
  negated = combine_slots(Group(negated, negated), true, lane, LANES, slot, SLOTS)[0];

  if (!place.valid || slot != 0) return;
  classes[place.pixel] = min(uint(-negated.x), CLASSES - 1);
  scores[place.pixel] = min(vec2(1, exp(last - tops.x)) / sum, 1);
  const bool limited = negated.y != kLowest;
  substitutes[place.pixel] = limited ? uint(-negated.y) : 0;
  substitute_scores[place.pixel] = limited ? min(tops.y - tops.x - log(sum), 0) : 0;
}
