// Non-maximum suppression, as Suppress in compiler/ir/operations.h describes it.
// Tile:  a workgroup takes one class of one image. In each round, every thread drops those of its
//        boxes that the last winner overlaps, and puts up the best of the rest.
// Needs: BOXES.

#include "parts/slots.glsl"
#include "parts/finish.glsl"

#define OWN_WORDS CEIL_DIV(BOXES, 32 * WORKGROUP)

float area(vec4 box) { return (box.z - box.x) * (box.w - box.y); }

bool overlaps(vec4 one, vec4 other, float most) {
  const vec2 sides = max(min(one.zw, other.zw) - max(one.xy, other.xy), 0);
  const float both = sides.x * sides.y;
  return both > 0 && both > most * (area(one) + area(other) - both);
}

float best_of(float value) { return combine_slots(splat(value), true, 0, 1, THREAD, WORKGROUP)[0].x; }

void main() {
  const Place place = place_of_pixel(workgroup_x(), UNITS * UNIT_PIXELS);
  if (!place.valid) return;
  const vec2 limits = Group(limits_load(place.item, 0))[0].xy;
  // Bit i is for box i * WORKGROUP + THREAD.
  uint alive[OWN_WORDS];
  for (uint word = 0; word < OWN_WORDS; ++word) {
    alive[word] = 0;
    for (uint bit = 0, box = 32 * word * WORKGROUP + THREAD; bit < 32 && box < BOXES; ++bit, box += WORKGROUP) {
      if (scores_element(place.pixel, box) > limits.y) alive[word] |= 1u << bit;
    }
  }
  uint winner = BOXES;
  vec4 winning_box = vec4(0);
  Group kept = splat(0);
  uint count = 0;
  while (count < CHANNELS) {
    float top = kLowest;
    uint best = BOXES;
    for (uint word = 0; word < OWN_WORDS; ++word) {
      for (uint left = alive[word]; left != 0; left &= left - 1) {
        const uint bit = findLSB(left);
        const uint box = (32 * word + bit) * WORKGROUP + THREAD;
        const float score = max(scores_element(place.pixel, box), kLowest);
        if (box == winner || overlaps(Group(boxes_load(place.row * BOXES + box, 0))[0], winning_box, limits.x)) {
          alive[word] &= ~(1u << bit);
        } else if (best == BOXES || score > top) {
          top = score;
          best = box;
        }
      }
    }
    // Negated, so that of equal scores the first wins.
    winner = uint(-best_of(-float(top == best_of(top) ? best : BOXES)));
    if (winner == BOXES) break;
    winning_box = Group(boxes_load(place.row * BOXES + winner, 0))[0];
    kept[count / 4 % 2][count % 4] = winner + 1;
    if (++count % 8 != 0) continue;
    if (THREAD == 0) finish(place, count / 8 - 1, kept);
    kept = splat(0);
  }
  for (uint group = count / 8 + THREAD; group < CEIL_DIV(CHANNELS, 8); group += WORKGROUP) {
    finish(place, group, group == count / 8 ? kept : splat(0));
  }
  report_overflow();
}
