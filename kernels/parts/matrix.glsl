// Cooperative-matrix types, and the shared memory that a chain's products pass data through.
// Needs: MATRIX_M, _N and _K; SHARED_WORDS; KNOWN_LANE_ORDER; HALF_ACCUMULATOR, or EXCHANGE_AT.

#define OperandA coopmat<float16_t, gl_ScopeSubgroup, MATRIX_M, MATRIX_K, gl_MatrixUseA>
#define OperandB coopmat<float16_t, gl_ScopeSubgroup, MATRIX_K, MATRIX_N, gl_MatrixUseB>
#define Accumulator coopmat<float, gl_ScopeSubgroup, MATRIX_M, MATRIX_N, gl_MatrixUseAccumulator>
#define HalfAccumulator coopmat<float16_t, gl_ScopeSubgroup, MATRIX_M, MATRIX_N, gl_MatrixUseAccumulator>
#define ROW_MAJOR gl_CooperativeMatrixLayoutRowMajor
#define FRAGMENT_WORDS (MATRIX_K * MATRIX_N / 8)

// Each pixel's row is an odd number of words long, so that rows fall in different banks.
shared uvec4 staged[SHARED_WORDS];

OperandB weight_fragment(uint at) {
  OperandB fragment;
#if KNOWN_LANE_ORDER
  // One 16-byte load a lane, where coopMatLoad would make four.
  const HalfGroup own = unpack_group(weights[at + gl_SubgroupInvocationID]);
  [[unroll]] for (int i = 0; i < 8; ++i) fragment[i] = own[i / 4][i % 4];
#else
  coopMatLoad(fragment, weights, at, MATRIX_K / 8, gl_CooperativeMatrixLayoutColumnMajor);
#endif
  return fragment;
}

// A tile of FP16 lies in shared memory at `at`, with `stride` words from one pixel to the next.
#if HALF_ACCUMULATOR
Accumulator load_tile(uint at, uint stride, bool working) {
  HalfAccumulator tile;
  coopMatLoad(tile, staged, at, stride, ROW_MAJOR);
  return Accumulator(tile);
}
#else
// No matrix can convert between the precisions, so each subgroup has room for one tile of FP32,
// and its lanes convert that a group at a time. Idle subgroups go through the same barriers, since
// lavapipe takes a subgroup's barrier for the workgroup's.
#define EXCHANGE (EXCHANGE_AT + gl_SubgroupID * (MATRIX_M * MATRIX_N / 4))
#define FOR_EACH_TILE_GROUP(working) for (uint group = gl_SubgroupInvocationID; (working) && group < MATRIX_M * MATRIX_N / 8; group += SUBGROUP_SIZE)
#define TILE_WORD(at, stride, group) staged[(at) + (group) / (MATRIX_N / 8) * (stride) + (group) % (MATRIX_N / 8)]

Accumulator load_tile(uint at, uint stride, bool working) {
  subgroupBarrier();
  FOR_EACH_TILE_GROUP(working) {
    const Group value = Group(unpack_group(TILE_WORD(at, stride, group)));
    staged[EXCHANGE + 2 * group] = floatBitsToUint(value[0]);
    staged[EXCHANGE + 2 * group + 1] = floatBitsToUint(value[1]);
  }
  subgroupBarrier();
  Accumulator tile;
  coopMatLoad(tile, staged, EXCHANGE, MATRIX_N / 4, ROW_MAJOR);
  return tile;
}
#endif
