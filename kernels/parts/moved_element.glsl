// For an operation that only moves elements: source_of() gives the input's pixel and channel.

float element(Place place, uint channel) {
  const uvec2 source = source_of(place, channel);
  return input_element(source.x, source.y);
}
