// Takes the place of sweep.glsl where the channels are logits, which never reach memory.
// A thread keeps one run, and a running best over its share of the classes. It leaves one record
// a pixel in `partials`, for argmax.comp: best logit, sum of exp(logit - best), class, and the rank
// of the best allowed class. One more row of records holds the last class's logit.
// Needs: produce(), GROUPS, TILE_GROUPS in a block.

#define LANES (WORKGROUP / TILE_RUNS)
#include "parts/rank.glsl"

vec3 records[RUN];
uint ranks[RUN];
bool swept = false;
bool limited = (allowed[0] & 1) != 0;

uint first_index(Group logits, float value) {
  uint first = 7;
  [[unroll]] for (int i = 6; i >= 0; --i) first = logits[i / 4][i % 4] == value ? i : first;
  return first;
}

void consider(inout vec3 record, Group logits, uint group) {
  const float top = max_of(logits);
  if (top > record.x) {
    record = vec3(top, record.y * exp(record.x - top), group * 8 + first_index(logits, top));
  }
  record.y += sum_of(op_exp(logits - splat(record.x)));
}

// A bit for each class of the group that may stand in for another, which the blank may not.
uint allowed_in(uint group) { return allowed[group / 4] >> group % 4 * 8 & (group == 0 ? 0xFE : 0xFF); }

uint best_rank(Group logits, uint group, uint bits) {
  const uvec4 low = uvec4(1, 2, 4, 8);
  logits = Group(mix(logits[0], vec4(kLowest), equal(bits & low, uvec4(0))),
                 mix(logits[1], vec4(kLowest), equal(bits >> 4 & low, uvec4(0))));
  const float top = max_of(logits);
  return rank_of(top, group * 8 + first_index(logits, top));
}

void leave_record(uint part, Place place, uvec4 record) {
  if (place.valid) partials[part * UNITS * UNIT_PIXELS + place.pixel] = record;
}

void sweep(uint block) {
  const uint run = THREAD % TILE_RUNS;
  Place places[RUN];
  places_of_run(run, places);
  [[unroll]] for (uint i = 0; i < RUN; ++i) {
    records[i] = swept ? records[i] : vec3(kLowest, 0, 0);
    ranks[i] = swept ? ranks[i] : 0;
  }
  swept = true;
  for (uint pass = 0; pass < CEIL_DIV(TILE_GROUPS, LANES); ++pass) {
    const uint offset = pass * LANES + THREAD / TILE_RUNS;
    const uint group = block * TILE_GROUPS + offset;
    if (offset >= TILE_GROUPS || group >= GROUPS) break;
    Sum values[RUN];
    produce(run, places, group, values);
    uint bits = 0;
    [[dont_flatten]] if (limited) bits = allowed_in(group);
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
      Group logits = finish(places[i], group, values[i]);
      if (group == GROUPS - 1) {
        const float last = logits[(CHANNELS - 1) / 4 % 2][(CHANNELS - 1) % 4];
        leave_record(BLOCKS * LANES, places[i], uvec4(floatBitsToUint(last)));
        logits = keep_channels(logits, group, CHANNELS, kLowest);
      }
      consider(records[i], logits, group);
      [[dont_flatten]] if (bits != 0) ranks[i] = max(ranks[i], best_rank(logits, group, bits));
    }
  }
}

void end_sweeps() {
  [[unroll]] for (uint i = 0; i < RUN; ++i) {
    leave_record(tile_block * LANES + THREAD / TILE_RUNS, place_in_tile(THREAD % TILE_RUNS, i),
                 uvec4(floatBitsToUint(records[i]), ranks[i]));
  }
}
