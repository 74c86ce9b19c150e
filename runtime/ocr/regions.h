// The 8-connected regions of a map's set pixels, as horizontal runs.
#pragma once

#include <cstdint>

#include "runtime/ocr/bit_map.h"

namespace ocrc::runtime {

struct Run {
  static constexpr uint32_t kLast = UINT32_MAX;

  uint32_t y;
  uint32_t begin, end;  // pixels [begin, end)
  uint32_t root;        // the first run of its region
  uint32_t next;        // of its region, in raster order, or kLast
};

// In the rows from `top` to before `bottom`, which the runs count from `top`. Runs come in raster
// order, so a region starts at each run that is its own root.
Status find_regions(const BitMap& map, uint32_t top, uint32_t bottom, Vector<Run>& runs);

}  // namespace ocrc::runtime
