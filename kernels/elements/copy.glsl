// A strided copy. The generated locate() turns a flat index into a row, a column and a channel.

uvec2 source_of(Place place, uint channel) {
  const uvec3 at = locate((place.pixel - place.begin * UNIT_PIXELS) * CHANNELS + channel);
  return uvec2(input_pixel(place, at.xy), at.z);
}

#include "parts/moved_element.glsl"
