// For a kernel that is all epilogue.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) values[i] = splat(0);
}
