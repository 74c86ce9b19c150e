// Template: one matrix product of a chain, from shared memory to shared memory.
// Tile:    SPLIT_M x SPLIT_N subgroups share TILE_PIXELS pixels x N_STEP tiles of outputs.
// Weights: never staged. They lie in the order that each subgroup needs them, so it streams
//          them through a ring of registers, DEPTH steps ahead of their use.
// Needs:   K_STEP staged tiles, of K_TILES in all, each used at SLIDES offsets;
//          IN_STRIDE, OUT_AT, OUT_STRIDE in shared words; WEIGHTS, BIAS; RESIDUAL_STRIDE, or 0;
//          UNROLLED, ACTIVATED; SELF(activate)(), and whether its argument is WATCHED and its
//          RESULT_WATCHED.

#define M_TILES (TILE_PIXELS / MATRIX_M / SPLIT_M)
#define N_TILES (N_STEP / SPLIT_N)
#define WORKING (SPLIT_M * SPLIT_N == SUBGROUPS || gl_SubgroupID < SPLIT_M * SPLIT_N)
#define FIRST_PIXEL (gl_SubgroupID / SPLIT_N * M_TILES * MATRIX_M)
#define FIRST_TILE (gl_SubgroupID % SPLIT_N * N_TILES)

Accumulator SELF(sums)[M_TILES][N_TILES];
OperandB SELF(ring)[DEPTH][N_TILES];
uint SELF(cursor);

void SELF(refill)(uint slot) {
  [[unroll]] for (uint n = 0; n < N_TILES; ++n) {
    SELF(ring)[slot][n] = weight_fragment(SELF(cursor) + n * FRAGMENT_WORDS);
  }
  SELF(cursor) += N_STEP * FRAGMENT_WORDS;
}

void SELF(start)(uint block) {
  SELF(cursor) = WEIGHTS + (block * K_TILES * SLIDES * N_STEP + FIRST_TILE) * FRAGMENT_WORDS;
  [[unroll]] for (uint slot = 0; slot < DEPTH; ++slot) SELF(refill)(slot);
}

void SELF(begin)(uint block) {
  if (!WORKING && HALF_ACCUMULATOR == 1) return;
  [[unroll]] for (uint n = 0; n < N_TILES; ++n) {
    Accumulator bias;
    coopMatLoad(bias, weights, BIAS + (block * N_STEP + FIRST_TILE + n) * (MATRIX_N / 4), 0, ROW_MAJOR);
    [[unroll]] for (uint m = 0; m < M_TILES; ++m) {
      SELF(sums)[m][n] = bias;
#if RESIDUAL_STRIDE > 0
      SELF(sums)[m][n] += load_tile((FIRST_PIXEL + m * MATRIX_M) * RESIDUAL_STRIDE + (FIRST_TILE + n) * (MATRIX_N / 8), RESIDUAL_STRIDE, WORKING);
#endif
    }
  }
}

void SELF(multiply)(uint at) {
  // Each kernel starts with its code out of the cache, so a rolled loop is often the faster.
#if UNROLLED
  [[unroll]]
#else
  [[dont_unroll]]
#endif
  for (uint k = 0; k < K_STEP; k += DEPTH) {
    [[unroll]] for (uint slot = 0; slot < DEPTH; ++slot) {
      [[unroll]] for (uint m = 0; m < M_TILES; ++m) {
        OperandA pixels;
        const uint row = at + (FIRST_PIXEL + m * MATRIX_M) * IN_STRIDE;
        coopMatLoad(pixels, staged, row + (k + slot) * (MATRIX_K / 8), IN_STRIDE, ROW_MAJOR);
        [[unroll]] for (uint n = 0; n < N_TILES; ++n) {
          SELF(sums)[m][n] = coopMatMulAdd(pixels, SELF(ring)[slot][n], SELF(sums)[m][n]);
        }
      }
      SELF(refill)(slot);
    }
  }
}

void SELF(accumulate)(uint at) {
  if (!WORKING) return;
#if UNROLLED && SLIDES <= 3
  [[unroll]]
#else
  [[dont_unroll]]
#endif
  for (uint slide = 0; slide < SLIDES; ++slide) SELF(multiply)(at + slide * IN_STRIDE);
}

f16vec2 SELF(finished)(f16vec2 pair) {
  if (WATCHED == 1) watch(pair);
#if RESULT_WATCHED
  pair = SELF(activate)(pair);
  watch(pair);
  return pair;
#else
  return SELF(activate)(pair);
#endif
}

void SELF(store_tile)(Accumulator sums, uint at) {
#if HALF_ACCUMULATOR
  HalfAccumulator result = HalfAccumulator(sums);
#if ACTIVATED || WATCHED
  [[unroll]] for (int i = 0; i < result.length(); i += 2) {
    const f16vec2 pair = SELF(finished)(f16vec2(result[i], result[i + 1]));
    result[i] = pair.x;
    result[i + 1] = pair.y;
  }
#endif
  coopMatStore(result, staged, at, OUT_STRIDE, ROW_MAJOR);
#else
  subgroupBarrier();
  coopMatStore(sums, staged, EXCHANGE, MATRIX_N / 4, ROW_MAJOR);
  subgroupBarrier();
  FOR_EACH_TILE_GROUP(WORKING) {
    HalfGroup value;
    [[unroll]] for (uint i = 0; i < 2; ++i) {
      const f16vec4 four = f16vec4(uintBitsToFloat(staged[EXCHANGE + 2 * group + i]));
      value[i] = f16vec4(SELF(finished)(four.xy), SELF(finished)(four.zw));
    }
    TILE_WORD(at, OUT_STRIDE, group) = pack_group(value);
  }
#endif
}

// The results may overlay what other subgroups are still reading, hence the first barrier.
void SELF(spill)() {
  barrier();
  if (WORKING || HALF_ACCUMULATOR == 0) {
    [[unroll]] for (uint m = 0; m < M_TILES; ++m) {
      [[unroll]] for (uint n = 0; n < N_TILES; ++n) {
        SELF(store_tile)(SELF(sums)[m][n], OUT_AT + (FIRST_PIXEL + m * MATRIX_M) * OUT_STRIDE + (FIRST_TILE + n) * (MATRIX_N / 8));
      }
    }
  }
  barrier();
}

#undef M_TILES
#undef N_TILES
#undef WORKING
#undef FIRST_PIXEL
#undef FIRST_TILE
