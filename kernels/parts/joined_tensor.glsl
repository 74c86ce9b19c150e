// Template: reads two tensors of one precision as if their channels were joined.
// Needs: HALF, LEFT(name), RIGHT(name), LEFT_GROUPS.

#if HALF && !TEXEL_READS
uvec4 SELF(packed)(uint pixel, uint group) {
  return group < LEFT_GROUPS ? LEFT(packed)(pixel, group) : RIGHT(packed)(pixel, group - LEFT_GROUPS);
}

HalfGroup SELF(load)(uint pixel, uint group) { return unpack_group(SELF(packed)(pixel, group)); }
#else
#if HALF
HalfGroup
#else
Group
#endif
SELF(load)(uint pixel, uint group) {
  return group < LEFT_GROUPS ? LEFT(load)(pixel, group) : RIGHT(load)(pixel, group - LEFT_GROUPS);
}
#endif
