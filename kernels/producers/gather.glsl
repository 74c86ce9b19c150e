// The general path: one of elements/ gives each channel by itself.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    const uint channel = group * 8 + i;
    values[0][i / 4][i % 4] = channel < CHANNELS ? element(places[0], channel) : 0;
  }
}
