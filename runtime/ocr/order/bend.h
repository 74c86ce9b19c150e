// A smooth family of curves, such as the rows of a page seen in perspective or on a curled leaf.
#pragma once

#include <array>

#include "runtime/base/vector.h"
#include "runtime/ocr/geometry.h"

namespace ocrc::runtime {

// Two points that should lie on one curve, give or take `noise`.
struct Tie {
  Point from, to;
  float noise;
};

// Points are measured from the middle of the page. The curve of level v passes through (0, v), and
// y - v along it is a polynomial in x and v. At first every curve is a level line.
class Bend {
 public:
  // The numbers of terms. Two give straight lines through one vanishing point.
  static constexpr int kStraight = 2;
  static constexpr int kCurled = 8;

  explicit Bend(Point half_size = {1, 1}) : half_size_(half_size) {}

  [[nodiscard]] float level(Point point) const;
  // Minus the logarithm of the ties' likelihood. One that is far off costs little more.
  [[nodiscard]] float misfit(Span<const Tie> ties) const;
  // Least squares that drop the ties which disagree. At the start, one may be `doubt` off in slope.
  void fit(Span<const Tie> ties, int terms, float doubt);
  // Lowers the curves' right ends against their left ones, at the top and the bottom of the page.
  void lean(float top, float bottom);

 private:
  using Terms = std::array<float, kCurled>;

  [[nodiscard]] Terms terms_at(float x, float level) const;

  Point half_size_;
  Terms weights_{};
};

}  // namespace ocrc::runtime
