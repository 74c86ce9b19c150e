// The centre line of a region of DET's map, where that is not straight.
#pragma once

#include "runtime/ocr/geometry.h"
#include "runtime/ocr/regions.h"

namespace ocrc::runtime {

class CurveFitter {
 public:
  // `around` is the smallest rectangle round the region that starts at `first_run`. Leaves no
  // points unless the region is one band, of even thickness, that bends.
  Status fit(Span<const Run> runs, uint32_t first_run, const Quad& around);

  // From left to right or, on a ring, clockwise.
  [[nodiscard]] Span<const Point> points() const { return points_.view(); }
  [[nodiscard]] float thickness() const { return thickness_; }

 private:
  // Measures along a straight line or round a circle, and across it.
  struct Axis {
    Point origin;
    Point way;     // along the line; or from the circle's centre to the middle of the region
    float radius;  // 0 for a line

    [[nodiscard]] Point from_map(Point point) const;
    [[nodiscard]] Point to_map(Point point) const;
  };

  // The region's pixels in one stretch of the axis.
  struct Slice {
    Point sum;
    float count;
    Interval across;
  };

  [[nodiscard]] Axis circle_through_pixels() const;
  Status follow(const Axis& axis, float slice_length);

  Vector<Point> pixels_;
  Vector<Slice> slices_;
  Vector<Point> points_;
  float thickness_ = 0;
};

}  // namespace ocrc::runtime
