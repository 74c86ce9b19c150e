#pragma once

#include <cstdint>

#include "runtime/ocr/map_layout.h"
#include "runtime/ocr/probability_map.h"
#include "runtime/ocr/sampler.h"

namespace ocrc::runtime {

// Runs DET, in tiles if need be.
class Detector {
 public:
  static constexpr const char* kProgram = "det";
  static Fault check_ports(const fb::Program& det);

  // The map is valid until the next run.
  Status run(Sampler& sampler, const Program& det, const Picture& picture, const MapLayout& layout,
             uint32_t tile_cells, ProbabilityMap& map);

 private:
  Vector<Cut> tiles_;
  Vector<uint8_t> stitched_;
};

}  // namespace ocrc::runtime
