// Mean, sum, maximum, softmax or LayerNorm over each pixel's channels, always in FP32.
// Tile:  SLOTS neighbouring threads share a pixel and take its channel groups in turn.
// Needs: KIND, one of the KIND_ values; INPUT_CHANNELS, INPUT_GROUPS, EPSILON.

#include "parts/slots.glsl"
#include "parts/finish.glsl"

#define LANES (WORKGROUP / SLOTS)
#define LANE (THREAD / SLOTS)
#define SLOT (THREAD % SLOTS)
#define FOR_EACH_GROUP for (uint group = SLOT; group < INPUT_GROUPS; group += SLOTS)

// Channels that do not exist read as `filler`.
Group shifted(Place place, uint group, float shift, float filler) {
  return keep_channels(Group(input_load(place.pixel, group)) - splat(shift), group, INPUT_CHANNELS, filler);
}

float total(Group value) { return sum_of(combine_slots(value, false, LANE, LANES, SLOT, SLOTS)); }

void main() {
  const Place place = place_of_pixel(workgroup_x() * LANES + LANE, UNITS * UNIT_PIXELS);
  const bool maximum = KIND == KIND_MAX || KIND == KIND_SOFTMAX;
  const float filler = maximum ? kLowest : 0;

  Group first = splat(filler);
  FOR_EACH_GROUP {
    const Group value = shifted(place, group, 0, filler);
    first = maximum ? op_max(first, value) : first + value;
  }
  const float centre = maximum ? max_of(combine_slots(first, true, LANE, LANES, SLOT, SLOTS))
                               : total(first) / (KIND == KIND_SUM ? 1 : INPUT_CHANNELS);

#if KIND == KIND_SOFTMAX || KIND == KIND_LAYER_NORM
  Group second = splat(0);
  FOR_EACH_GROUP {
    const Group value = shifted(place, group, centre, filler);
    second += maximum ? op_exp(value) : op_mul(value, value);
  }
  const float spread = total(second);
  const float scale = maximum ? 1 / spread : inversesqrt(spread / INPUT_CHANNELS + EPSILON);
  FOR_EACH_GROUP {
    const Group value = shifted(place, group, centre, filler);
    if (place.valid) finish(place, group, (maximum ? op_exp(value) : value) * scale);
  }
#else
  if (place.valid && SLOT == 0) finish(place, 0, splat(centre));
#endif
  report_overflow();
}
