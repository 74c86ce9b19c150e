// Indices in the order of their keys. One sort serves every caller, which keeps the runtime small.
#pragma once

#include <cstdint>

#include "runtime/base/vector.h"

namespace ocrc::runtime {

struct Ranked {
  float key;
  uint32_t index;
};

// Equal keys go by index.
void sort_ranked(Span<Ranked> ranking);
// The first of a sorted ranking whose key is at least this.
const Ranked* first_from(Span<const Ranked> ranking, float key);
// The key that this share of them lie below; 0 if there are none. Sorts them.
float quantile(Span<Ranked> ranking, float share);

}  // namespace ocrc::runtime
