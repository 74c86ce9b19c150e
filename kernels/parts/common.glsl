// What every kernel starts with: the four standard bindings, channel groups and the overflow watch.
// Layout: tensors are [row][column][channel], with channels zero-padded to groups of 8.
// Needs:  WORKGROUP, PUSH_WORDS, USES_HALF, USES_MATRIX.
#extension GL_EXT_control_flow_attributes : require
#if USES_HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif
#if USES_MATRIX
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#endif

layout(local_size_x = WORKGROUP) in;

// schemas/plan.fbs describes these three.
layout(binding = 0) uniform Geometry {
  uint granules;
  uint cross_granules;
  uint items;
  uint zero;
} geometry;
layout(binding = 1) readonly buffer Granules { uvec4 granule_table[]; };
layout(binding = 2) writeonly buffer Status { uint overflowed; };

layout(binding = 3) readonly buffer Weights { uvec4 weights[]; };

#if PUSH_WORDS > 0
layout(push_constant) uniform Push { uint words[PUSH_WORDS]; } push;
#endif

#define THREAD gl_LocalInvocationIndex
#define CEIL_DIV(value, divisor) (((value) + (divisor) - 1) / (divisor))
// Of each item, where all are alike, as in a plain network's batch.
#define ITEM_GRANULES (geometry.granules / geometry.items)

const float kLowest = -3e38;

uint workgroup_x() { return gl_WorkGroupID.z * GRID_FOLD + gl_WorkGroupID.x; }

// Eight channels of one pixel.
#define Group mat2x4

Group splat(float value) { return Group(vec4(value), vec4(value)); }

// Which of a group's channels exist; the others become `filler`.
Group keep_channels(Group value, uint group, uint channels, float filler) {
  const uvec4 low = group * 8 + uvec4(0, 1, 2, 3);
  return Group(mix(vec4(filler), value[0], lessThan(low, uvec4(channels))),
               mix(vec4(filler), value[1], lessThan(low + 4, uvec4(channels))));
}

float sum_of(Group value) { return dot(value[0] + value[1], vec4(1)); }

float max_of(Group value) {
  const vec4 top = max(value[0], value[1]);
  return max(max(top.x, top.y), max(top.z, top.w));
}

// Offsets into the weights count 16-byte words.
Group float_weights(uint at, uint index) {
  return Group(uintBitsToFloat(weights[at + 2 * index]), uintBitsToFloat(weights[at + 2 * index + 1]));
}

uint weight_word(uint at, uint index) { return weights[at + index / 4][index % 4]; }

#if USES_HALF
#define HalfGroup f16mat2x4

HalfGroup unpack_group(uvec4 words) {
  return HalfGroup(f16vec4(unpackFloat2x16(words.x), unpackFloat2x16(words.y)),
                   f16vec4(unpackFloat2x16(words.z), unpackFloat2x16(words.w)));
}

uvec4 pack_group(HalfGroup value) {
  return uvec4(packFloat2x16(value[0].xy), packFloat2x16(value[0].zw), packFloat2x16(value[1].xy),
               packFloat2x16(value[1].zw));
}

HalfGroup half_weights(uint at, uint index) { return unpack_group(weights[at + index]); }

// Zero times infinity is NaN, and stays so. The zero comes from memory, or drivers would fold it.
f16vec2 overflow_witness = f16vec2(0);

void watch(f16vec2 value) {
  overflow_witness = fma(value, unpackFloat2x16(geometry.zero), overflow_witness);
}

void watch(HalfGroup value) {
  watch(value[0].xy);
  watch(value[0].zw);
  watch(value[1].xy);
  watch(value[1].zw);
}

void report_overflow() {
  if ((packFloat2x16(overflow_witness) & 0x7FFF7FFFu) != 0) overflowed = 1;
}
#else
void report_overflow() {}
#endif

// FP32 needs no watching.
void watch(Group value) {}
