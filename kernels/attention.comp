// Self-attention within each item, with a running softmax: no steps-by-steps matrix is stored.
// Layout: a pixel holds [query, key, value][head][HEAD_GROUPS].
// Tile:   SLOTS threads share one head of one query, and take the item's keys in turn.

#include "parts/slots.glsl"
#include "parts/finish.glsl"

#define LANES (WORKGROUP / SLOTS)
#define FOR_EACH_GROUP [[unroll]] for (uint group = 0; group < HEAD_GROUPS; ++group)

Group part(uint pixel, uint which, uint head, uint group) {
  return Group(input_load(pixel, (which * HEADS + head) * HEAD_GROUPS + group));
}

void main() {
  const uint lane = THREAD % LANES;
  const uint slot = THREAD / LANES;
  const uint job = workgroup_x() * LANES + lane;
  const uint steps = UNITS * UNIT_PIXELS;
#if HEAD_GROUPS > 4
  // A wide head fills a cache line, so neighbours take the same one and share its loads.
  const uint head = min(job / steps, HEADS - 1);
  const Place place = place_of_pixel(job - head * steps, steps);
#else
  const uint head = job % HEADS;
  const Place place = place_of_pixel(job / HEADS, steps);
#endif

  Group query[HEAD_GROUPS];
  Group sums[HEAD_GROUPS];
  FOR_EACH_GROUP {
    query[group] = part(place.pixel, 0, head, group) * SCALE;
    sums[group] = splat(0);
  }
  float top = kLowest;
  float weight_sum = 0;
  for (uint key = place.begin * UNIT_PIXELS + slot; key < place.end * UNIT_PIXELS; key += SLOTS) {
    vec4 products = vec4(0);
    FOR_EACH_GROUP {
      const Group value = part(key, 1, head, group);
      products = fma(query[group][0], value[0], fma(query[group][1], value[1], products));
    }
    const float score = dot(products, vec4(1));
    const float fade = exp(min(top - score, 0));
    const float weight = exp(min(score - top, 0));
    top = max(top, score);
    weight_sum = weight_sum * fade + weight;
    FOR_EACH_GROUP sums[group] = sums[group] * fade + part(key, 2, head, group) * weight;
  }

  const float fade = exp(top - combine_slots(splat(top), true, lane, LANES, slot, SLOTS)[0].x);
  const float scale = fade / combine_slots(splat(weight_sum * fade), false, lane, LANES, slot, SLOTS)[0].x;
  FOR_EACH_GROUP {
    const Group result = combine_slots(sums[group] * scale, false, lane, LANES, slot, SLOTS);
    if (place.valid && slot == 0) finish(place, head * HEAD_GROUPS + group, result);
  }
  report_overflow();
}
