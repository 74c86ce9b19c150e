// An item's rows, from the last.

uvec2 source_of(Place place, uint channel) {
  return uvec2(input_pixel(place, uvec2(input_size(place).x - 1 - row_in_item(place), place.column)), channel);
}

#include "parts/moved_element.glsl"
