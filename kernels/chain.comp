// One to three matrix products on a tile of pixels, with nothing between them leaving the chip.
// The first is a convolution as an implicit GEMM, or is fed by a depthwise convolution or an
// expression. With two, this is the fused block: each of STEPS chunks of the hidden channels goes
// through its activation and straight into the second product.
// With one, a workgroup takes STEPS blocks of the output channels.
// Needs: PRODUCTS, instantiated as first, second and third; RESULT_AT, RESULT_STRIDE, HIDDEN_AT.

#include "parts/stage_input.glsl"

void produce(uint run, Place places[RUN], uint group, out Sum values[RUN]) {
  [[unroll]] for (uint i = 0; i < RUN; ++i) {
    values[i] = unpack_group(staged[RESULT_AT + (run * RUN + i) * RESULT_STRIDE + group % TILE_GROUPS]);
  }
}

#include "parts/finish.glsl"
#if CLASSIFIES
#include "parts/classify.glsl"
#else
#include "parts/sweep.glsl"
#endif

// With several chunks there is one step, since the input does not stay.
void first_product(uint block) {
  first_begin(block);
  [[dont_unroll]] for (uint chunk = 1; chunk < CHUNKS; ++chunk) {
    fetch(chunk);
    first_accumulate((chunk - 1) % 2 * STAGED_PIXELS * CHUNK_STRIDE);
    commit(chunk % 2 * STAGED_PIXELS * CHUNK_STRIDE);
    barrier();
  }
  first_accumulate((CHUNKS - 1) % 2 * STAGED_PIXELS * CHUNK_STRIDE);
  first_spill();
}

void main() {
  if (!begin_tile()) return;
  fetch(0);
  first_start(tile_block * STEPS);
  commit(0);
#if PRODUCTS > 1
  second_start(0);
#endif
  barrier();

#if PRODUCTS == 1
  [[dont_unroll]] for (uint step = 0; step < STEPS; ++step) {
    first_product(tile_block * STEPS + step);
    sweep(tile_block * STEPS + step);
  }
#else
  second_begin(0);
  [[dont_unroll]] for (uint step = 0; step < STEPS; ++step) {
    first_product(step);
    second_accumulate(HIDDEN_AT);
  }
#if PRODUCTS == 3
  third_start(0);
  second_spill();
  third_begin(0);
  third_accumulate(0);
  third_spill();
#else
  second_spill();
#endif
  sweep(0);
#endif
  end_sweeps();
  report_overflow();
}
