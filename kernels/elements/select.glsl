// Each channel from the one that the table at SOURCES names, or zero.

float element(Place place, uint channel) {
  const int source = int(weight_word(SOURCES, channel));
  return source < 0 ? 0 : input_element(place.pixel, source);
}
