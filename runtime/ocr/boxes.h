// Text boxes from DET's map, by PaddleOCR's rules and in its coordinates: a pixel's are its index.
#pragma once

#include "runtime/ocr/geometry.h"
#include "runtime/ocr/regions.h"

namespace ocrc::runtime {

struct BoxSettings {
  float pixel_threshold;
  float box_threshold;
  float unclip_ratio;
};

struct ScoredBox : Quad {
  float score;  // the mean probability of its core
};

class BoxFinder {
 public:
  // Each box is a rectangle whose first side is the one nearest to horizontal.
  Status find(const ProbabilityMap& map, const BoxSettings& settings, Vector<ScoredBox>& boxes);

 private:
  Status find_hull(uint32_t first_run);

  Vector<Run> runs_;
  Vector<Point> hull_;
  Vector<Point> left_side_;
};

}  // namespace ocrc::runtime
