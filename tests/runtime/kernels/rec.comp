// Reads the toy script of toy_pages.h, two steps a granule. Upside down, it reads with low scores.
#version 450
#include "sampling.glsl"
layout(local_size_x = 2) in;
layout(binding = 4) writeonly buffer Classes { uint classes[]; };
layout(binding = 5) writeonly buffer Scores { vec2 scores[]; };
layout(binding = 6) writeonly buffer Substitutes { uint substitutes[]; };
layout(binding = 7) writeonly buffer SubstituteScores { float substitute_scores[]; };
layout(binding = 8) readonly buffer Allowed { uint allowed; };

const uint kLetters = 8;
const uint kSpaceHint = 12;

void main() {
  uint granule = unfolded_group();
  if (granule >= geometry.granules) return;
  GranuleEntry entry = table[granule];
  uint x = (granule - entry.begin) * kCell + gl_LocalInvocationID.x * 8 + 4;
  uint top = level_at(entry.item, x, 4);
  uint bottom = level_at(entry.item, x, 11);
  uint code = max(top, bottom) / 16;
  uint step = granule * 2 + gl_LocalInvocationID.x;
  classes[step] = code <= kLetters ? code : 0;
  scores[step] = vec2(top >= bottom ? 0.99 : 0.55, code == kSpaceHint ? 0.3 : 0.0);
  substitutes[step] = 0;
  substitute_scores[step] = 0;
  if ((allowed & 1) == 0) return;
  // A letter looks like the next one, and like no other.
  bool alike = (allowed >> code & 2) != 0;
  substitutes[step] = alike ? code + 1 : findLSB(allowed - 1);
  substitute_scores[step] = alike ? -5.0 : -20.0;
}
