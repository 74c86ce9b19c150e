// The general path: one of elements/ gives each channel by itself. With WHOLE_GROUPS, a group comes
// from one group of the input, whose pixel and first channel source_of() gives.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
#if WHOLE_GROUPS
  const uvec2 source = source_of(places[0], group * 8);
  values[0] = Group(input_load(source.x, source.y / 8));
#else
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    const uint channel = group * 8 + i;
    values[0][i / 4][i % 4] = channel < CHANNELS ? element(places[0], channel) : 0;
  }
#endif
}
