// Places on a page that has been laid flat and upright.
#pragma once

#include <algorithm>
#include <limits>

namespace ocrc::sdk::tables {

struct Interval {
  static constexpr float kFar = std::numeric_limits<float>::max() / 4;
  float begin = kFar;
  float end = -kFar;

  float size() const { return end - begin; }
  float middle() const { return (begin + end) / 2; }
  bool holds(float at) const { return at >= begin && at <= end; }
  bool holds(Interval other) const { return other.begin >= begin && other.end <= end; }
  // If they are apart, it is less than zero by their distance.
  float overlap(Interval other) const {
    return std::min(end, other.end) - std::max(begin, other.begin);
  }
  Interval grown(float by) const { return {begin - by, end + by}; }
  void add(Interval other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  void add(float at) { add({at, at}); }
};

inline constexpr Interval kEverywhere{-Interval::kFar, Interval::kFar};

struct Box {
  Interval x;
  Interval y;

  void add(const Box& other) {
    x.add(other.x);
    y.add(other.y);
  }
};

}  // namespace ocrc::sdk::tables
