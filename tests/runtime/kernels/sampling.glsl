// Nearest-pixel sampling of the red channel. A toy cell is 16 x 16 pixels.
#include "batch.glsl"

struct Sample {
  uint offset, width, height, stride, format, valid_width, taps_across, taps_down;
  vec2 origin, across, down;
  uvec2 reserved;
};
layout(binding = 2) readonly buffer Picture { uint picture[]; };
layout(binding = 3) readonly buffer Samples { Sample samples[]; };

const uint kCell = 16;

uint level_at(uint item, uint x, uint y) {
  Sample s = samples[item];
  if (x >= s.valid_width) return 255;
  vec2 position = s.origin + (x + 0.5) * s.across + (y + 0.5) * s.down;
  uvec2 pixel = uvec2(clamp(position, vec2(0), vec2(s.width - 1, s.height - 1)));
  uint pixel_bytes = s.format == 0 ? 1 : s.format <= 2 ? 3 : 4;
  uint red = s.format == 2 || s.format == 4 ? 2 : 0;
  uint at = s.offset + pixel.y * s.stride + pixel.x * pixel_bytes + red;
  return (picture[at / 4] >> (at % 4 * 8)) & 255;
}
