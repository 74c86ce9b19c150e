// target = source * weight + bias. Reports an overflow when |source| exceeds a limit.
// A workgroup takes one value, so that small tensors already need a folded grid.
#version 450
#include "batch.glsl"
layout(local_size_x = 1) in;
layout(binding = 2) readonly buffer Source { float source[]; };
layout(binding = 3) writeonly buffer Target { float target[]; };
layout(binding = 4) readonly buffer Weights { float weight; };
layout(binding = 5) writeonly buffer Status { uint overflowed; };
layout(push_constant) uniform Push { float bias, limit; };

const uint kValuesPerCell = 8;

void main() {
  uint i = unfolded_group();
  if (i >= geometry.granules * geometry.cross * kValuesPerCell) return;
  uint granule = i / (geometry.cross * kValuesPerCell);
  GranuleEntry entry = table[granule];
  bool table_is_right = entry.begin <= granule && granule < entry.end &&
                        entry.item < geometry.items && table[entry.item].item_begin == entry.begin;
  if (abs(source[i]) > limit) overflowed = 1;
  target[i] = table_is_right ? source[i] * weight + bias : -1.0;
}
