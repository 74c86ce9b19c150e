// Template: access to one tensor, which may be a range of channel groups in a wider buffer.
// Needs: BINDING, HALF, WRITTEN, PIXEL_GROUPS of the buffer, FIRST_GROUP.

#if WRITTEN
layout(binding = BINDING) writeonly buffer SELF(Buffer) { uvec4 SELF(words)[]; };
#elif TEXEL_READS
layout(binding = BINDING) uniform textureBuffer SELF(texels);
#else
layout(binding = BINDING) readonly buffer SELF(Buffer) { uvec4 SELF(words)[]; };
#endif

uint SELF(index)(uint pixel, uint group) { return pixel * PIXEL_GROUPS + FIRST_GROUP + group; }

#if WRITTEN && HALF
void SELF(store)(uint pixel, uint group, HalfGroup value) {
  watch(value);
  SELF(words)[SELF(index)(pixel, group)] = pack_group(value);
}

#if HALF_ARITHMETIC
void SELF(store)(uint pixel, uint group, Group value) { SELF(store)(pixel, group, HalfGroup(value)); }
#endif
#elif WRITTEN
void SELF(store)(uint pixel, uint group, Group value) {
  const uint at = 2 * SELF(index)(pixel, group);
  SELF(words)[at] = floatBitsToUint(value[0]);
  SELF(words)[at + 1] = floatBitsToUint(value[1]);
}
#elif TEXEL_READS
#if HALF
HalfGroup SELF(load)(uint pixel, uint group) { return HalfGroup(TEXEL_GROUP(SELF(texels), 2 * SELF(index)(pixel, group))); }
#else
Group SELF(load)(uint pixel, uint group) { return TEXEL_GROUP(SELF(texels), 2 * SELF(index)(pixel, group)); }
#endif

float SELF(element)(uint pixel, uint channel) {
  return texelFetch(SELF(texels), int(2 * SELF(index)(pixel, 0) + channel / 4))[channel % 4];
}
#elif HALF
uvec4 SELF(packed)(uint pixel, uint group) { return SELF(words)[SELF(index)(pixel, group)]; }

HalfGroup SELF(load)(uint pixel, uint group) { return unpack_group(SELF(packed)(pixel, group)); }

float SELF(element)(uint pixel, uint channel) {
  return unpackHalf2x16(SELF(words)[SELF(index)(pixel, channel / 8)][channel / 2 % 4])[channel % 2];
}
#else
Group SELF(load)(uint pixel, uint group) {
  const uint at = 2 * SELF(index)(pixel, group);
  return Group(uintBitsToFloat(SELF(words)[at]), uintBitsToFloat(SELF(words)[at + 1]));
}

float SELF(element)(uint pixel, uint channel) {
  return uintBitsToFloat(SELF(words)[2 * SELF(index)(pixel, 0) + channel / 4][channel % 4]);
}
#endif
