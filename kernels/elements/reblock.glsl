// From blocks of FROM pixels to blocks of TO, each a uvec2 of rows and columns.

uvec2 source_of(Place place, uint channel) {
  const uint depth = CHANNELS / (TO.x * TO.y);
  const uvec2 at = uvec2(place.row, place.column) * TO + uvec2(channel / depth / TO.y, channel / depth % TO.y);
  const uvec2 block = at / FROM;
  const uvec2 phase = at % FROM;
  return uvec2(block.x * INPUT_COLUMNS + block.y, (phase.x * FROM.y + phase.y) * depth + channel % depth);
}

#include "parts/moved_element.glsl"
