// Takes the place of sweep.glsl where the channels are logits, which never reach memory.
// A thread keeps one run, and a running best over its share of the classes. It leaves one record
// a pixel in `partials`, for argmax.comp: best logit, sum of exp(logit - best), class, last logit.
// Needs: produce(), GROUPS, TILE_GROUPS in a block.

#define LANES (WORKGROUP / TILE_RUNS)

vec4 records[RUN];
bool swept = false;

void consider(inout vec4 record, Group logits, uint group) {
  if (group == GROUPS - 1) {
    record.w = logits[(CHANNELS - 1) / 4 % 2][(CHANNELS - 1) % 4];
    logits = keep_channels(logits, group, CHANNELS, kLowest);
  }
  const float top = max_of(logits);
  if (top > record.x) {
    uint first = 7;
    [[unroll]] for (int i = 6; i >= 0; --i) first = logits[i / 4][i % 4] == top ? i : first;
    record.xyz = vec3(top, record.y * exp(record.x - top), group * 8 + first);
  }
  record.y += sum_of(op_exp(logits - splat(record.x)));
}

void sweep(uint block) {
  const uint run = THREAD % TILE_RUNS;
  Place places[RUN];
  places_of_run(run, places);
  [[unroll]] for (uint i = 0; i < RUN; ++i) records[i] = swept ? records[i] : vec4(kLowest, 0, 0, kLowest);
  swept = true;
  for (uint pass = 0; pass < CEIL_DIV(TILE_GROUPS, LANES); ++pass) {
    const uint offset = pass * LANES + THREAD / TILE_RUNS;
    const uint group = block * TILE_GROUPS + offset;
    if (offset >= TILE_GROUPS || group >= GROUPS) break;
    Sum values[RUN];
    produce(run, places, group, values);
    [[unroll]] for (uint i = 0; i < RUN; ++i) consider(records[i], finish(places[i], group, values[i]), group);
  }
}

void end_sweeps() {
  [[unroll]] for (uint i = 0; i < RUN; ++i) {
    const Place place = place_in_tile(THREAD % TILE_RUNS, i);
    const uint part = tile_block * LANES + THREAD / TILE_RUNS;
    if (place.valid) partials[part * UNITS * UNIT_PIXELS + place.pixel] = records[i];
  }
}
