// The bindings that every toy kernel starts with.
layout(binding = 0) uniform Geometry { uint granules, cross, items, zero; } geometry;

struct GranuleEntry { uint item, begin, end, item_begin; };
layout(binding = 1) readonly buffer Granules { GranuleEntry table[]; };

uint unfolded_group() { return gl_WorkGroupID.z * 65535u + gl_WorkGroupID.x; }
