// Template: a kernel's weights once more, through the texture cache.
// Needs: BINDING, HALF.

layout(binding = BINDING) uniform textureBuffer SELF(buffer);

#if HALF
HalfGroup SELF(weights)(uint at, uint index) { return HalfGroup(TEXEL_GROUP(SELF(buffer), 2 * (at + index))); }
#else
Group SELF(weights)(uint at, uint index) { return TEXEL_GROUP(SELF(buffer), at + 2 * index); }
#endif
