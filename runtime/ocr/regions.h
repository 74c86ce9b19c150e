// The 8-connected regions of a map's pixels above a threshold, as horizontal runs.
#pragma once

#include <cstdint>

#include "runtime/base/vector.h"
#include "runtime/ocr/probability_map.h"

namespace ocrc::runtime {

struct Run {
  static constexpr uint32_t kLast = UINT32_MAX;

  uint32_t y;
  uint32_t begin, end;  // pixels [begin, end)
  uint32_t root;        // the first run of its region
  uint32_t next;        // of its region, in raster order, or kLast
};

// Runs come in raster order, so a region starts at each run that is its own root.
Status find_regions(const ProbabilityMap& map, uint8_t threshold, Vector<Run>& runs);

}  // namespace ocrc::runtime
