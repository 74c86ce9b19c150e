// Every operation whose threads work alone: one of producers/ makes a run of RUN pixels by 8
// channels in registers, and the epilogue finishes it. Nothing is staged in shared memory.

#include "parts/finish.glsl"
#if CLASSIFIES
#include "parts/classify.glsl"
#else
#include "parts/sweep.glsl"
#endif

void main() {
  if (!begin_tile()) return;
  sweep(tile_block);
  end_sweeps();
  report_overflow();
}
