// Boxes of text, in a picture's pixels: y grows downwards.
#pragma once

#include <ocrc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace ocrc::sdk {

// Clockwise, with the text running from corner 0 to corner 1.
using Quad = std::array<ocrc_point, 4>;

// About this much of a box's height lies below the baseline.
inline constexpr float kDescent = 0.25F;

inline float distance(ocrc_point a, ocrc_point b) { return std::hypot(b.x - a.x, b.y - a.y); }
inline float length_of(const Quad& box) { return distance(box[0], box[1]); }
inline float height_of(const Quad& box) { return distance(box[0], box[3]); }

inline constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;

// The nearest number of quarter turns, from 0 to 3, and what is left over.
inline int quarters_of(float angle) {
  return static_cast<int>(std::lround(angle / kQuarterTurn) + 4) % 4;
}
inline float skew_of(float angle) { return std::remainder(angle, kQuarterTurn); }

// Clockwise from rightwards, in radians.
inline float angle_of(const Quad& box) {
  return std::atan2(box[1].y - box[0].y, box[1].x - box[0].x);
}

// The frame in which text at a given angle is upright.
class TextFrame {
 public:
  explicit TextFrame(float angle) : cosine_(std::cos(angle)), sine_(std::sin(angle)) {}

  ocrc_point from_picture(ocrc_point p) const {
    return {p.x * cosine_ + p.y * sine_, p.y * cosine_ - p.x * sine_};
  }
  ocrc_point to_picture(ocrc_point p) const {
    return {p.x * cosine_ - p.y * sine_, p.y * cosine_ + p.x * sine_};
  }

 private:
  float cosine_;
  float sine_;
};

struct PixelBounds {
  int left, top, right, bottom;
};

struct Bounds {
  static constexpr float kFar = std::numeric_limits<float>::max();
  float left = kFar, top = kFar, right = -kFar, bottom = -kFar;

  void add(ocrc_point p) {
    left = std::min(left, p.x);
    top = std::min(top, p.y);
    right = std::max(right, p.x);
    bottom = std::max(bottom, p.y);
  }

  PixelBounds in_pixels(uint32_t width, uint32_t height) const {
    const auto within = [](float value, uint32_t size) {
      return static_cast<int>(std::clamp(value, 0.0F, static_cast<float>(size)));
    };
    return {within(std::floor(left), width), within(std::floor(top), height),
            within(std::ceil(right), width), within(std::ceil(bottom), height)};
  }
};

inline Bounds bounds_in(const TextFrame& frame, const Quad& box) {
  Bounds bounds;
  for (const ocrc_point corner : box) bounds.add(frame.from_picture(corner));
  return bounds;
}

}  // namespace ocrc::sdk
