// Nearest or linear resizing, which stops at the item's edges.
// Needs: RESIZE_SCALE and RESIZE_OFFSET, each a vec2 of rows and columns; LINEAR.

float clamped_element(Place place, ivec2 position, uint channel) {
  const uvec2 inside = uvec2(clamp(position, ivec2(0), ivec2(input_size(place)) - 1));
  return input_element(input_pixel(place, inside), channel);
}

float element(Place place, uint channel) {
  const vec2 position = vec2(row_in_item(place), place.column) * RESIZE_SCALE + RESIZE_OFFSET;
  const ivec2 at = ivec2(floor(position));
  if (LINEAR == 0) return clamped_element(place, at, channel);
  const vec2 share = fract(position);
  return mix(mix(clamped_element(place, at, channel), clamped_element(place, at + ivec2(0, 1), channel), share.y),
             mix(clamped_element(place, at + ivec2(1, 0), channel), clamped_element(place, at + 1, channel), share.y), share.x);
}
