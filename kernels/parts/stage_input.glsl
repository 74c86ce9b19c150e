// Brings a chain's input into shared memory, as a matrix of pixels by [tap][channel].
// A long one comes in CHUNKS of CHUNK_GROUPS: each is fetched into registers while the last is
// being multiplied, and committed to the other of two buffers.
// Needs: INPUT_GROUPS, CHUNK_STRIDE; FEED_DEPTHWISE, FEED_EXPRESSION or neither.

uvec4 pack_watched(HalfGroup value) {
  watch(value);
  return pack_group(value);
}

#if FEED_DEPTHWISE
void fetch(uint chunk) {}

void commit(uint at) {
  for (uint item = THREAD; item < TILE_RUNS * CHUNK_GROUPS; item += WORKGROUP) {
    const uint run = item / CHUNK_GROUPS;
    const uint group = item % CHUNK_GROUPS;
    Place places[RUN];
    places_of_run(run, places);
    WindowSum values[RUN];
    depthwise(places, min(group, INPUT_GROUPS - 1), values);
    // A group past the input repeats the last one, and meets weights of zero.
    [[unroll]] for (uint i = 0; i < RUN; ++i) {
#if FEED_EXPRESSION
      watch(values[i]);
      const Group value = feed(places[i], min(group, INPUT_GROUPS - 1), Group(values[i]));
      const uvec4 words = pack_watched(HalfGroup(keep_channels(value, group, INPUT_CHANNELS, 0)));
#else
      const uvec4 words = pack_watched(HalfGroup(values[i]));
#endif
      staged[at + (run * RUN + i) * CHUNK_STRIDE + group] = words;
    }
  }
}
#else
#define CHUNK_ITEMS (TILE_PIXELS * CHUNK_GROUPS)
#define FETCHES CEIL_DIV(CHUNK_ITEMS, WORKGROUP)

Place fetch_places[FETCHES];
uvec4 fetched[FETCHES];

uvec4 input_group(Place place, uint index) {
  if (CHUNKS * CHUNK_GROUPS > TAPS * INPUT_GROUPS && index >= TAPS * INPUT_GROUPS) return uvec4(0);
#if FEED_EXPRESSION
  Group value = feed(place, index, splat(0));
  if (INPUT_CHANNELS % 8 != 0) value = keep_channels(value, index, INPUT_CHANNELS, 0);
  return pack_watched(HalfGroup(value));
#else
  const uint tap = TAPS == 1 ? 0 : index / INPUT_GROUPS;
  uint pixel;
  if (!window_pixel(place, tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS, pixel)) return uvec4(0);
  return input_packed(pixel, index - tap * INPUT_GROUPS);
#endif
}

void fetch(uint chunk) {
  [[unroll]] for (uint i = 0; i < FETCHES; ++i) {
    const uint item = i * WORKGROUP + THREAD;
    if (chunk == 0) fetch_places[i] = place_in_tile(item / CHUNK_GROUPS, 0);
    fetched[i] = input_group(fetch_places[i], chunk * CHUNK_GROUPS + item % CHUNK_GROUPS);
  }
}

void commit(uint at) {
  [[unroll]] for (uint i = 0; i < FETCHES; ++i) {
    const uint item = i * WORKGROUP + THREAD;
    if (CHUNK_ITEMS % WORKGROUP != 0 && item >= CHUNK_ITEMS) continue;
    staged[at + item / CHUNK_GROUPS * CHUNK_STRIDE + item % CHUNK_GROUPS] = fetched[i];
  }
}
#endif
