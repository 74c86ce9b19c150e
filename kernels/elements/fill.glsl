// Constant elements, in row-major order at VALUES.

float element(Place place, uint channel) {
  return uintBitsToFloat(weight_word(VALUES, (place.pixel - place.item * UNIT_PIXELS) * CHANNELS + channel));
}
