// The toy script is upright when its black half is at the bottom.
#version 450
#include "sampling.glsl"
layout(local_size_x = 1) in;
layout(binding = 4) writeonly buffer Probabilities { vec2 probabilities[]; };

void main() {
  uint item = unfolded_group();
  if (item >= geometry.items) return;
  probabilities[item] = level_at(item, 4, 4) >= level_at(item, 4, 11) ? vec2(1, 0) : vec2(0, 1);
}
