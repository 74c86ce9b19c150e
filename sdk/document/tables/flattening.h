// Undoes a page's turn, skew and perspective, so that its rows are level and its columns upright.
#pragma once

#include "sdk/outputs/page.h"

namespace ocrc::sdk::tables {

// Lines that meet in one point. The one through (0, v) has the slope `slope + spread * v`.
struct Fan {
  float slope = 0;
  float spread = 0;

  // The v of the line through a point.
  float line_at(float along, float across) const {
    return (across - slope * along) / std::max(0.1F, 1 + spread * along);
  }
};

class Flattening {
 public:
  explicit Flattening(const Page& page);

  ocrc_point from_picture(ocrc_point point) const {
    const ocrc_point p = frame_.from_picture({point.x - centre_.x, point.y - centre_.y});
    return {columns_.line_at(p.y, p.x), rows_.line_at(p.x, p.y)};
  }
  ocrc_point to_picture(ocrc_point flat) const;

 private:
  ocrc_point centre_;
  TextFrame frame_;
  Fan rows_;
  Fan columns_;
};

inline ocrc_point halfway(ocrc_point a, ocrc_point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }
inline ocrc_point start_of(const Quad& box) { return halfway(box[0], box[3]); }
inline ocrc_point end_of(const Quad& box) { return halfway(box[1], box[2]); }

// From the middle of one short side to that of the other.
std::array<ocrc_point, 2> ends_of(const ocrc_mark& rule);

}  // namespace ocrc::sdk::tables
