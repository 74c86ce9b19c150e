// Nearest-pixel sampling of the red channel, or of Y + U - V. A toy cell is 16 x 16 pixels.
#include "batch.glsl"

struct Sample {
  uint offset, width, height, stride, format, valid_width, taps_across, taps_down;
  vec2 origin, across, down;
  uvec2 reserved;
};
layout(binding = 2) readonly buffer Picture { uint picture[]; };
layout(binding = 3) readonly buffer Samples { Sample samples[]; };

const uint kCell = 16;
const uint kNv12 = 5, kNv21 = 6, kI420 = 7;

uint byte_at(uint at) { return (picture[at / 4] >> (at % 4 * 8)) & 255; }

uint u_minus_v(Sample s, uvec2 pixel) {
  uint start = s.offset + s.stride * s.height;
  uvec2 size = (uvec2(s.width, s.height) + 1) / 2;
  uint index = pixel.y / 2 * size.x + pixel.x / 2;
  if (s.format == kI420) return byte_at(start + index) - byte_at(start + size.x * size.y + index);
  uint difference = byte_at(start + 2 * index) - byte_at(start + 2 * index + 1);
  return s.format == kNv12 ? difference : -difference;
}

uint level_at(uint item, uint x, uint y) {
  Sample s = samples[item];
  if (x >= s.valid_width) return 255;
  vec2 position = s.origin + (x + 0.5) * s.across + (y + 0.5) * s.down;
  uvec2 pixel = uvec2(clamp(position, vec2(0), vec2(s.width - 1, s.height - 1)));
  if (s.format >= kNv12) {
    return (byte_at(s.offset + pixel.y * s.stride + pixel.x) + u_minus_v(s, pixel)) & 255;
  }
  uint pixel_bytes = s.format == 0 ? 1 : s.format <= 2 ? 3 : 4;
  uint red = s.format == 2 || s.format == 4 ? 2 : 0;
  return byte_at(s.offset + pixel.y * s.stride + pixel.x * pixel_bytes + red);
}
