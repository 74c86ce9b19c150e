// Cuts items from pictures and normalises them; schemas/plan.fbs describes Sample.
// Needs: SAMPLE_SCALE, SAMPLE_BIAS, BGR, TRANSPOSED, BLOCKED, the FORMAT_ and ENCODING_ codes; the
// buffers `picture` and `samples`; and GRANULE_RIBS, the ribs in a granule, or 0 if there are none.

struct Sample {
  uint offset;
  uvec2 size;
  uint stride;
  uint pixel_bytes;
  uint format;
  uint valid_width;
  uvec2 taps;
  vec2 origin;
  vec2 across;
  vec2 down;
  uint encoding;
  bool has_ribs;
  uint first_rib;
};

Sample sample_of(Place place) {
  const uint at = GRANULE_RIBS == 0 ? 4 * place.item : (4 + GRANULE_RIBS) * place.begin;
  const uvec4 a = samples[at];
  const uvec4 b = samples[at + 1];
  const vec4 c = uintBitsToFloat(samples[at + 2]);
  const uvec4 d = samples[at + 3];
  const uint bytes = b.x == FORMAT_GREY || b.x >= FORMAT_NV12 ? 1 : b.x <= FORMAT_BGR ? 3 : 4;
  return Sample(a.x, a.yz, a.w, bytes, b.x, b.y, b.zw, c.xy, c.zw, uintBitsToFloat(d.xy), d.z,
                GRANULE_RIBS != 0 && d.w != 0, at + 4);
}

// In the order of the bytes, 0 to 1. Pixels may start at any byte. Of a chroma pair, only the first.
vec3 source_pixel(Sample cut, ivec2 position) {
  const uvec2 clamped = uvec2(clamp(position, ivec2(0), ivec2(cut.size) - 1));
  const uint at = cut.offset + clamped.y * cut.stride + clamped.x * cut.pixel_bytes;
  const uint shift = at % 4 * 8;
  uint word = picture[at / 4] >> shift;
  if (cut.pixel_bytes <= 2) return unpackUnorm4x8(word).xxx;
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

// The mean of an output pixel's taps, 0 to 255.
vec3 filtered(Sample cut, uvec2 pixel) {
  const vec2 pitch = 1 / vec2(cut.taps);
  vec3 sum = vec3(0);
  [[dont_unroll]] for (uint j = 0; j < cut.taps.y; ++j) {
    [[dont_unroll]] for (uint i = 0; i < cut.taps.x; ++i) {
      const vec2 tap = vec2(pixel) + (vec2(i, j) + 0.5) * pitch;
      sum += bilinear(cut, cut.origin + tap.x * cut.across + tap.y * cut.down);
    }
  }
  return sum * (255 * pitch.x * pitch.y);
}

// U and V, each filtered as a grey picture of half the size.
vec2 chroma(Sample cut, uvec2 pixel) {
  const bool planar = cut.format == FORMAT_I420;
  cut.offset += cut.stride * cut.size.y;
  cut.size = (cut.size + 1) / 2;
  cut.pixel_bytes = planar ? 1 : 2;
  cut.stride = cut.size.x * cut.pixel_bytes;
  cut.taps = (cut.taps + 1) / 2;
  cut.origin *= 0.5;
  cut.across *= 0.5;
  cut.down *= 0.5;
  vec2 pair = vec2(0);
  [[dont_unroll]] for (uint i = 0; i < 2; ++i) {
    pair = vec2(pair.y, filtered(cut, pixel).x);
    cut.offset += planar ? cut.stride * cut.size.y : 1;
  }
  return cut.format == FORMAT_NV21 ? pair.yx : pair;
}

vec3 rgb_from_yuv(float y, vec2 uv, uint encoding) {
  uv -= 128;
  if (encoding == ENCODING_BT601_VIDEO || encoding == ENCODING_BT709_VIDEO) {
    y = (y - 16) * (255.0 / 219);
    uv *= 255.0 / 224;
  }
  // V in red, U and V in green, U in blue.
  const vec4 k = encoding <= ENCODING_BT601_VIDEO ? vec4(1.402, -0.344136, -0.714136, 1.772)
                                                  : vec4(1.5748, -0.187324, -0.468124, 1.8556);
  return clamp(y + vec3(k.x * uv.y, dot(k.yz, uv), k.w * uv.x), 0, 255);
}

vec4 sampled(Sample cut, uint row, uint column) {
  const uvec2 pixel = TRANSPOSED == 1 ? uvec2(row, column) : uvec2(column, row);
  if (pixel.x >= cut.valid_width) return vec4(0);
  if (cut.has_ribs) {
    const vec4 rib = uintBitsToFloat(samples[cut.first_rib + pixel.x]);
    cut.down = rib.zw;
    cut.across = vec2(rib.w, -rib.z) * cut.across.x;
    cut.origin = rib.xy - pixel.x * cut.across;
  }
  vec3 colour = filtered(cut, pixel);
  // Outside the loop over taps, so that other formats pay one test for it.
  [[dont_flatten]] if (cut.format >= FORMAT_NV12) {
    colour = rgb_from_yuv(colour.x, chroma(cut, pixel), cut.encoding);
  }
  const bool source_is_bgr = cut.format == FORMAT_BGR || cut.format == FORMAT_BGRA;
  return vec4((source_is_bgr == (BGR == 1) ? colour : colour.zyx) * SAMPLE_SCALE + SAMPLE_BIAS, 0);
}

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  const Sample cut = sample_of(places[0]);
  const uint row = row_in_item(places[0]);
  const uint column = places[0].column;
#if BLOCKED
  values[0] = Group(sampled(cut, 2 * row + group, 2 * column), sampled(cut, 2 * row + group, 2 * column + 1));
#else
  values[0] = Group(sampled(cut, row, column), vec4(0));
#endif
}
