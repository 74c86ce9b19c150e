// Cuts items from pictures and normalises them; schemas/plan.fbs describes Sample.
// Needs: SAMPLE_SCALE, SAMPLE_BIAS, BGR, TRANSPOSED, BLOCKED; the buffers `picture` and `samples`.

struct Sample {
  uint offset;
  uvec2 size;
  uint stride;
  uint format;
  uint valid_width;
  uvec2 taps;
  vec2 origin;
  vec2 across;
  vec2 down;
};

Sample sample_of(uint item) {
  const uvec4 a = samples[4 * item];
  const uvec4 b = samples[4 * item + 1];
  const vec4 c = uintBitsToFloat(samples[4 * item + 2]);
  const vec2 down = uintBitsToFloat(samples[4 * item + 3].xy);
  return Sample(a.x, a.yz, a.w, b.x, b.y, b.zw, c.xy, c.zw, down);
}

// In the order of the bytes, 0 to 1. Pixels may start at any byte.
vec3 source_pixel(Sample cut, ivec2 position) {
  const uvec2 clamped = uvec2(clamp(position, ivec2(0), ivec2(cut.size) - 1));
  const uint bytes = cut.format == FORMAT_GREY ? 1 : cut.format <= FORMAT_BGR ? 3 : 4;
  const uint at = cut.offset + clamped.y * cut.stride + clamped.x * bytes;
  const uint shift = at % 4 * 8;
  uint word = picture[at / 4] >> shift;
  if (bytes == 1) return unpackUnorm4x8(word).xxx;
  if (shift > 8) word |= picture[at / 4 + 1] << (32 - shift);
  return unpackUnorm4x8(word).xyz;
}

vec3 bilinear(Sample cut, vec2 position) {
  const vec2 corner = floor(position - 0.5);
  const vec2 share = position - 0.5 - corner;
  const ivec2 at = ivec2(corner);
  // A page at its own scale needs one load, not four.
  if (share == vec2(0)) return source_pixel(cut, at);
  return mix(mix(source_pixel(cut, at), source_pixel(cut, at + ivec2(1, 0)), share.x),
             mix(source_pixel(cut, at + ivec2(0, 1)), source_pixel(cut, at + 1), share.x), share.y);
}

vec4 sampled(Sample cut, uint row, uint column) {
  const uvec2 pixel = TRANSPOSED == 1 ? uvec2(row, column) : uvec2(column, row);
  if (pixel.x >= cut.valid_width) return vec4(0);
  const vec2 pitch = 1 / vec2(cut.taps);
  vec3 sum = vec3(0);
  [[dont_unroll]] for (uint j = 0; j < cut.taps.y; ++j) {
    [[dont_unroll]] for (uint i = 0; i < cut.taps.x; ++i) {
      const vec2 tap = vec2(pixel) + (vec2(i, j) + 0.5) * pitch;
      sum += bilinear(cut, cut.origin + tap.x * cut.across + tap.y * cut.down);
    }
  }
  const bool source_is_bgr = cut.format == FORMAT_BGR || cut.format == FORMAT_BGRA;
  const vec3 colour = source_is_bgr == (BGR == 1) ? sum : sum.zyx;
  return vec4(colour * (255 * pitch.x * pitch.y) * SAMPLE_SCALE + SAMPLE_BIAS, 0);
}

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const Sample cut = sample_of(places[0].item);
  const uint row = row_in_item(places[0]);
  const uint column = places[0].column;
#if BLOCKED
  values[0] = Group(sampled(cut, 2 * row + group, 2 * column), sampled(cut, 2 * row + group, 2 * column + 1));
#else
  values[0] = Group(sampled(cut, row, column), vec4(0));
#endif
}
