// Whatever is not nearly white is text. A thread makes four pixels.
#version 450
#include "sampling.glsl"
layout(local_size_x = 64) in;
layout(binding = 4) writeonly buffer Map { uint map[]; };

void main() {
  uint word = unfolded_group() * 64 + gl_LocalInvocationID.x;
  uint width = geometry.cross * kCell;
  uint y = word * 4 / width;
  if (y >= geometry.granules * kCell) return;
  uint bytes = 0;
  for (uint i = 0; i < 4; ++i) {
    if (level_at(0, word * 4 % width + i, y) < 240) bytes |= 255u << (8 * i);
  }
  map[word] = bytes;
}
