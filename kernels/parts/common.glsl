// What every kernel starts with: the four standard bindings, and channel groups.
// Layout: tensors are [row][column][channel], with channels zero-padded to groups of 8.
// Needs:  WORKGROUP, UNIFORM_WORDS, USES_HALF, HALF_ARITHMETIC, USES_MATRIX.
#extension GL_EXT_control_flow_attributes : require
#if HALF_ARITHMETIC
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

#if UNIFORM_WORDS > 0
layout(binding = 3) uniform Weights { uvec4 weights[UNIFORM_WORDS]; };
#else
layout(binding = 3) readonly buffer Weights { uvec4 weights[]; };
#endif

#define THREAD gl_LocalInvocationIndex
#define CEIL_DIV(value, divisor) (((value) + (divisor) - 1) / (divisor))
// Of each item, where all are alike, as in a plain network's batch.
#define ITEM_GRANULES (geometry.granules / geometry.items)

const float kLowest = -3e38;

uint workgroup_x() { return gl_WorkGroupID.z * GRID_FOLD + gl_WorkGroupID.x; }

// Eight channels of one pixel.
#define Group mat2x4

// A texel holds four channels, in either precision.
#define TEXEL_GROUP(texels, first) Group(texelFetch(texels, int(first)), texelFetch(texels, int(first) + 1))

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

#include "parts/half.glsl"
