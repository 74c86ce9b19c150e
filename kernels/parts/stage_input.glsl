// Brings a chain's input into shared memory, as a matrix of pixels by [tap][channel].
// A long one comes in CHUNKS of CHUNK_GROUPS: each is fetched into registers while the last is
// being multiplied, and committed to the other of two buffers.
// With a GAP, the window here is one column of the real one, and the product slides along the
// STAGED_PIXELS, which start SLIDE_PAD before the tile: each load then serves a whole row of taps.
// Needs: INPUT_GROUPS, CHUNK_STRIDE, PIECE_GROUPS; FEED_DEPTHWISE, FEED_EXPRESSION or neither.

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
// A chunk is cut into pieces of PIECE_GROUPS that never span two taps. A thread keeps its pixels
// and takes its group of every piece, so that it works out where they lie only once.
#define PIECES (CHUNK_GROUPS / PIECE_GROUPS)
#define PIECE_ITEMS (STAGED_PIXELS * PIECE_GROUPS)
#define FETCHES CEIL_DIV(PIECE_ITEMS, WORKGROUP)

Place fetch_places[FETCHES];
uvec4 fetched[FETCHES][PIECES];

uvec4 input_group(Place place, uint piece, uint lane) {
  const uint tap = TAPS == 1 ? 0 : piece * PIECE_GROUPS / INPUT_GROUPS;
  const uint group = piece * PIECE_GROUPS - tap * INPUT_GROUPS + lane;
  if (CHUNKS * CHUNK_GROUPS > TAPS * INPUT_GROUPS && (tap >= TAPS || group >= INPUT_GROUPS)) return uvec4(0);
  if (GAP > 0 && !place.valid) return uvec4(0);
#if FEED_EXPRESSION
  Group value = feed(place, group, splat(0));
  if (INPUT_CHANNELS % 8 != 0) value = keep_channels(value, group, INPUT_CHANNELS, 0);
  return pack_watched(HalfGroup(value));
#else
  uint pixel;
  return window_pixel(place, tap / WINDOW_COLUMNS, tap % WINDOW_COLUMNS, pixel) ? input_packed(pixel, group) : uvec4(0);
#endif
}

bool is_surplus(uint item) { return PIECE_ITEMS % WORKGROUP != 0 && item >= PIECE_ITEMS; }

void fetch(uint chunk) {
  [[unroll]] for (uint i = 0; i < FETCHES; ++i) {
    const uint item = i * WORKGROUP + THREAD;
    if (chunk == 0) fetch_places[i] = place_in_tile(item / PIECE_GROUPS - SLIDE_PAD, 0);
    if (is_surplus(item)) continue;
    [[unroll]] for (uint piece = 0; piece < PIECES; ++piece) {
      fetched[i][piece] = input_group(fetch_places[i], chunk * PIECES + piece, item % PIECE_GROUPS);
    }
  }
}

void commit(uint at) {
  [[unroll]] for (uint i = 0; i < FETCHES; ++i) {
    const uint item = i * WORKGROUP + THREAD;
    if (is_surplus(item)) continue;
    [[unroll]] for (uint piece = 0; piece < PIECES; ++piece) {
      staged[at + item / PIECE_GROUPS * CHUNK_STRIDE + piece * PIECE_GROUPS + item % PIECE_GROUPS] = fetched[i][piece];
    }
  }
}
#endif
