// Groups of FP16 in memory, and the watch for their overflow. A group is packed into one word of
// 16 bytes, so it needs no 16-bit storage from the device.
// Without HALF_ARITHMETIC, a HalfGroup is FP32 from its load to its store.
// Needs: IEEE_HALF; TESTS_WATCH, which is defined in one kernel of each program.

#if HALF_ARITHMETIC
#define HalfGroup f16mat2x4

HalfGroup unpack_group(uvec4 words) {
  return HalfGroup(f16vec4(unpackFloat2x16(words.x), unpackFloat2x16(words.y)),
                   f16vec4(unpackFloat2x16(words.z), unpackFloat2x16(words.w)));
}

uvec4 pack_group(HalfGroup value) {
  return uvec4(packFloat2x16(value[0].xy), packFloat2x16(value[0].zw), packFloat2x16(value[1].xy),
               packFloat2x16(value[1].zw));
}

#if IEEE_HALF
// Zero times infinity is NaN, and stays so. The zero comes from memory, or drivers would fold it.
f16vec2 overflow_witness = f16vec2(0);
#define HAS_OVERFLOWED ((packFloat2x16(overflow_witness) & 0x7FFF7FFFu) != 0)

void watch(f16vec2 value) {
  overflow_witness = fma(value, unpackFloat2x16(geometry.zero), overflow_witness);
}
#else
// A driver may round an overflow to 65504, and may assume that no float is infinite or NaN. So this
// works on the bits: adding 0x401 carries into the sign for 65504 and for every pattern above it.
uint overflow_witness = 0;
#define HAS_OVERFLOWED ((overflow_witness & 0x80008000u) != 0)

void watch(f16vec2 value) {
  const uint bits = packFloat2x16(value);
  overflow_witness |= (bits + 0x04010401u) ^ bits;
}
#endif

void watch(HalfGroup value) {
  watch(value[0].xy);
  watch(value[0].zw);
  watch(value[1].xy);
  watch(value[1].zw);
}

void report_overflow() {
  if (HAS_OVERFLOWED) overflowed = 1;
#ifdef TESTS_WATCH
  // An overflow on purpose. A driver that hides it fails the self-test.
  watch(f16vec2(1e6 + float(geometry.zero)));
  if (!HAS_OVERFLOWED) overflowed = 2;
#endif
}
#elif USES_HALF
#define HalfGroup Group

Group unpack_group(uvec4 words) {
  return Group(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)), vec4(unpackHalf2x16(words.z), unpackHalf2x16(words.w)));
}

// Kept in FP32, since a driver may pack what is too large as the largest FP16 value.
float largest_packed = 0;

uvec4 pack_group(Group value) {
  largest_packed = max(largest_packed, max_of(Group(abs(value[0]), abs(value[1]))));
  return uvec4(packHalf2x16(value[0].xy), packHalf2x16(value[0].zw), packHalf2x16(value[1].xy), packHalf2x16(value[1].zw));
}

void report_overflow() {
  if (largest_packed > 65504) overflowed = 1;
}
#else
void report_overflow() {}
#endif

#if USES_HALF
HalfGroup half_weights(uint at, uint index) { return unpack_group(weights[at + index]); }
#endif

// FP32 needs no watching.
void watch(Group value) {}
