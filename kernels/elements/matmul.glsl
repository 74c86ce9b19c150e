// A batched product of two activations: [batch][m][k] x [batch][n][k] -> [batch][m][n].

float element(Place place, uint channel) {
  float sum = 0;
  for (uint group = 0; group < INPUT_GROUPS; ++group) {
    sum += sum_of(op_mul(Group(input_load(place.pixel, group)),
                         Group(right_load(place.row * CHANNELS + channel, group))));
  }
  return sum;
}
