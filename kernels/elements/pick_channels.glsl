// Each channel from the one that the same channel of the indices names.

float element(Place place, uint channel) {
  const float index = indices_element(place.pixel, channel);
  return index >= 0 && index < INPUT_CHANNELS ? input_element(place.pixel, uint(index)) : 0;
}
