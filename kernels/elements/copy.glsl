// A strided copy. The generated locate() turns a flat index into a row, a column and a channel.

float element(Place place, uint channel) {
  const uvec3 at = locate((place.pixel - place.item * UNIT_PIXELS) * CHANNELS + channel);
  return input_element(input_pixel(place, at.xy), at.z);
}
