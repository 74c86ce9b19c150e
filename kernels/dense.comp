// A dense layer on one pixel an item, such as a classifier's last. Sums are FP32.
// Tile:    SLOTS neighbouring threads share a group of outputs, and take the input's groups in turn.
// Weights: [output group][channel in an input group][input group], so that neighbours read together.
// Needs:   GROUPS, INPUT_GROUPS, WEIGHTS, BIAS, layer_weights().

#include "parts/slots.glsl"
#include "parts/finish.glsl"

#define LANES (WORKGROUP / SLOTS)

void main() {
  const uint lane = THREAD / SLOTS;
  const uint slot = THREAD % SLOTS;
  const uint job = workgroup_x() * LANES + lane;
  const uint group = job % GROUPS;
  const Place place = place_of_pixel(job / GROUPS, geometry.items);

  Group sum = slot == 0 ? float_weights(BIAS, group) : splat(0);
  for (uint source = slot; source < INPUT_GROUPS; source += SLOTS) {
    const Group value = Group(input_load(place.pixel, source));
    [[unroll]] for (uint i = 0; i < 8; ++i) {
      sum += Group(layer_weights(WEIGHTS, (group * 8 + i) * INPUT_GROUPS + source)) * value[i / 4][i % 4];
    }
  }
  sum = combine_slots(sum, false, lane, LANES, slot, SLOTS);
  if (place.valid && slot == 0) finish(place, group, sum);
  report_overflow();
}
