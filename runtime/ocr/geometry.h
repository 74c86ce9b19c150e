// Coordinates are in pixels, with y downwards; pixel (0, 0) covers [0, 1) on both axes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ocrc::runtime {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Point {
  float x = 0;
  float y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
inline float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline float length(Point a) { return std::sqrt(dot(a, a)); }
inline Point unit(Point a) { return a * (1 / std::max(length(a), 1e-6F)); }
inline Point between(Point a, Point b, float share) { return a + (b - a) * share; }
// A quarter turn clockwise on the screen: from "across" to "down".
inline Point quarter_turn(Point a) { return {-a.y, a.x}; }

// The quarters by which `way` is turned clockwise from the x axis.
inline int quadrant_of(Point way) {
  if (std::abs(way.x) >= std::abs(way.y)) return way.x >= 0 ? 0 : 2;
  return way.y >= 0 ? 1 : 3;
}

// A page is taken to lie as it is unless clearly more of its text runs another way.
inline int winning_quadrant(std::array<float, 4> votes) {
  constexpr float kUprightAdvantage = 1.5F;
  votes[0] *= kUprightAdvantage;
  return static_cast<int>(std::max_element(votes.begin(), votes.end()) - votes.begin());
}

struct Interval {
  float low = kInfinity;
  float high = -kInfinity;

  void include(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void include(const Interval& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  // Negative by the gap between them, if they are apart.
  [[nodiscard]] float overlap(const Interval& other) const {
    return std::min(high, other.high) - std::max(low, other.low);
  }
  [[nodiscard]] bool holds(float value) const { return value >= low && value <= high; }
  [[nodiscard]] Interval grown(float by) const { return {low - by, high + by}; }
  [[nodiscard]] float size() const { return high - low; }
  [[nodiscard]] float middle() const { return (low + high) / 2; }
};

// The whole number at or before `position`, from 0 to `size`.
inline uint32_t clipped(float position, uint32_t size) {
  return static_cast<uint32_t>(std::clamp(position, 0.0F, static_cast<float>(size)));
}

// Corners run clockwise from the top left of the text.
struct Quad {
  Point corners[4];

  [[nodiscard]] Point centre() const {
    return (corners[0] + corners[1] + corners[2] + corners[3]) * 0.25F;
  }
  // The mean of two opposite sides.
  [[nodiscard]] Point across() const {
    return (corners[1] - corners[0] + corners[2] - corners[3]) * 0.5F;
  }
  [[nodiscard]] Point down() const {
    return (corners[3] - corners[0] + corners[2] - corners[1]) * 0.5F;
  }
  // Width over height: about the number of square characters that it holds.
  [[nodiscard]] float aspect() const { return length(across()) / length(down()); }

  // The way that its text runs, in quarters clockwise from left-to-right.
  [[nodiscard]] int direction() const { return quadrant_of(across()); }

  // The same shape, for text that is turned clockwise by this many quarters.
  [[nodiscard]] Quad turned(int quarters) const {
    Quad quad;
    for (int i = 0; i < 4; ++i) quad.corners[i] = corners[(i + quarters) % 4];
    return quad;
  }

  // The part between two fractions of its width.
  [[nodiscard]] Quad slice(float begin, float end) const {
    const Point top = corners[1] - corners[0];
    const Point bottom = corners[2] - corners[3];
    return {{corners[0] + top * begin, corners[0] + top * end, corners[3] + bottom * end,
             corners[3] + bottom * begin}};
  }

  template <typename Corner>
  void copy_to(Corner* box) const {
    for (const Point corner : corners) *box++ = {corner.x, corner.y};
  }

  // The x that it covers at `y`.
  [[nodiscard]] Interval span_at(float y) const {
    Interval span;
    Point from = corners[3];
    for (const Point to : corners) {
      if (to.y == y) span.include(to.x);
      if ((from.y < y && y < to.y) || (to.y < y && y < from.y)) {
        span.include(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
      }
      from = to;
    }
    return span;
  }

  static Quad around(Point centre, Point across, Point down) {
    const Point first = centre - (across + down) * 0.5F;
    return {{first, first + across, first + across + down, first + down}};
  }
};

// Coordinates along and across a direction, from the picture's own origin.
struct Axes {
  Point across = {1, 0};  // a unit vector

  [[nodiscard]] Point from_picture(Point point) const {
    return {dot(point, across), dot(point, quarter_turn(across))};
  }
  [[nodiscard]] Point to_picture(Point point) const {
    return across * point.x + quarter_turn(across) * point.y;
  }
  [[nodiscard]] Quad quad(Interval x, Interval y) const {
    return {{to_picture({x.low, y.low}), to_picture({x.high, y.low}), to_picture({x.high, y.high}),
             to_picture({x.low, y.high})}};
  }
};

}  // namespace ocrc::runtime
