// Finds the input pixels under a window.
// Needs: INPUT_ROWS in a unit, INPUT_COLUMNS, and WINDOW_, STRIDE_, DILATION_, PAD_ ROWS and COLUMNS.

#define TAPS (WINDOW_ROWS * WINDOW_COLUMNS)

// The input's row within the item, and its column. Before the item they wrap round to huge values.
uvec2 window_position(Place place, uint down, uint across) {
  return uvec2(row_in_item(place) * STRIDE_ROWS + down * DILATION_ROWS - PAD_ROWS,
               place.column * STRIDE_COLUMNS + across * DILATION_COLUMNS - PAD_COLUMNS);
}

uvec2 input_size(Place place) { return uvec2((place.end - place.begin) * INPUT_ROWS, INPUT_COLUMNS); }

uint input_pixel(Place place, uvec2 position) {
  return (place.begin * INPUT_ROWS + position.x) * INPUT_COLUMNS + position.y;
}

// False outside the item.
bool window_pixel(Place place, uint down, uint across, out uint pixel) {
#if DENSE
  pixel = place.pixel;
  return true;
#else
  const uvec2 position = window_position(place, down, across);
  pixel = input_pixel(place, position);
  return all(lessThan(position, input_size(place)));
#endif
}
