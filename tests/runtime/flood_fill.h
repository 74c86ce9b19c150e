// A plain way to find a map's regions, to check the runtime's against.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/ocr/regions.h"

namespace ocrc::test {

// For each pixel above the threshold, the number of its region, from 1 in raster order.
inline std::vector<uint32_t> flood_fill(const runtime::ProbabilityMap& map, uint8_t threshold) {
  std::vector<uint32_t> labels(size_t{map.width} * map.height);
  std::vector<uint32_t> open;
  uint32_t label = 1;
  const auto visit = [&](uint32_t x, uint32_t y) {
    if (x >= map.width || y >= map.height || map.row(y)[x] <= threshold) return;
    if (labels[y * map.width + x] != 0) return;
    labels[y * map.width + x] = label;
    open.push_back(y * map.width + x);
  };
  for (uint32_t first = 0; first < labels.size(); ++first) {
    visit(first % map.width, first / map.width);
    if (open.empty()) continue;
    while (!open.empty()) {
      const uint32_t at = open.back();
      open.pop_back();
      for (uint32_t i = 0; i < 9; ++i)
        visit(at % map.width + i % 3 - 1, at / map.width + i / 3 - 1);
    }
    ++label;
  }
  return labels;
}

inline bool regions_match_flood_fill(const runtime::ProbabilityMap& map, uint8_t threshold) {
  runtime::Vector<runtime::Run> runs;
  runtime::BitMap bits;
  if (bits.set_where_over(map, threshold) != OCRC_OK ||
      find_regions(bits, 0, map.height, runs) != OCRC_OK)
    return false;
  std::vector<uint32_t> labels(size_t{map.width} * map.height);
  uint32_t label = 0;
  for (uint32_t root = 0; root < runs.size(); ++root) {
    if (runs[root].root != root) continue;
    ++label;
    for (uint32_t i = root; i != runtime::Run::kLast; i = runs[i].next) {
      const runtime::Run& run = runs[i];
      std::fill_n(&labels[run.y * map.width + run.begin], run.end - run.begin, label);
    }
  }
  return labels == flood_fill(map, threshold);
}

}  // namespace ocrc::test
