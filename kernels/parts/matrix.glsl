// Cooperative-matrix types, and the shared memory that a chain's products pass data through.
// Needs: MATRIX_M, _N and _K; SHARED_WORDS; KNOWN_LANE_ORDER.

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
