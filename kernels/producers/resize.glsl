// Nearest or linear resizing, which stops at the item's edges.
// Needs: RESIZE_SCALE and RESIZE_OFFSET, each a vec2 of rows and columns; LINEAR.

Group clamped_group(Place place, ivec2 position, uint group) {
  const uvec2 inside = uvec2(clamp(position, ivec2(0), ivec2(input_size(place)) - 1));
  return Group(input_load(input_pixel(place, inside), group));
}

Group blend(Group from, Group to, float share) { return Group(mix(from[0], to[0], share), mix(from[1], to[1], share)); }

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const Place place = places[0];
  const vec2 position = vec2(row_in_item(place), place.column) * RESIZE_SCALE + RESIZE_OFFSET;
  const ivec2 at = ivec2(floor(position));
  values[0] = clamped_group(place, at, group);
  if (LINEAR == 0) return;
  const vec2 share = fract(position);
  values[0] = blend(blend(values[0], clamped_group(place, at + ivec2(0, 1), group), share.y),
                    blend(clamped_group(place, at + ivec2(1, 0), group), clamped_group(place, at + 1, group), share.y), share.x);
}
