// The pixels of several tensors in turn. The generated stacked() finds the one that holds a pixel.

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  values[0] = stacked(places[0].item, places[0].pixel - places[0].item * UNIT_PIXELS, group);
}
