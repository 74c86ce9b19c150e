// Text boxes from DET's map, in its coordinates: a pixel's are its index. Straight ones follow
// PaddleOCR's rules.
#pragma once

#include "runtime/ocr/curves.h"
#include "runtime/ocr/line.h"

namespace ocrc::runtime {

struct BoxSettings {
  float pixel_threshold;
  float box_threshold;
  float unclip_ratio;
  bool follows_curves = false;
};

struct ScoredBox : Quad {
  float score;   // the mean probability of its core
  Path curve{};  // empty for a straight line
};

class BoxFinder {
 public:
  // Each box is a rectangle. Its first side follows its curve, whose segments are added to
  // `segments`, or else is the one nearest to horizontal.
  Status find(const ProbabilityMap& map, const BoxSettings& settings, Vector<ScoredBox>& boxes,
              Vector<Segment>& segments);

 private:
  Status find_hull(uint32_t first_run);
  [[nodiscard]] float region_probability(const ProbabilityMap& map, uint32_t first_run) const;
  Status grow_curve(float unclip_ratio, ScoredBox& box, Vector<Segment>& segments);

  CurveFitter fitter_;
  BitMap text_;
  Vector<Run> runs_;
  Vector<Rib> ribs_;
  Vector<Point> hull_;
  Vector<Point> left_side_;
};

}  // namespace ocrc::runtime
