#include "runtime/ocr/curves.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// A region that covers more of its rectangle than this is straight.
constexpr float kMostFill = 0.72F;
constexpr uint32_t kColumnStep = 2;
constexpr float kLeastThickness = 3;  // pixels
// A deeper bow than this, over its chord, is followed round a circle.
constexpr float kDeepBow = 0.2F;
// In thicknesses.
constexpr float kSliceLength = 2;
constexpr float kLeastBow = 0.45F;
constexpr float kLeastColumnBow = 2;
constexpr float kLeastLength = 3.5F;
// Lines that have run together make slices with holes in them, or of unequal thickness.
constexpr float kLeastSolidity = 0.6F;
constexpr float kMostSwelling = 1.8F;
constexpr size_t kBendReach = 2;  // slices
// Of a bend, what leaning, a slice's mean and a straight segment each take away.
constexpr float kFlattening = 1.0F / 4 + 1.0F / 24 + 1.0F / 12;

}  // namespace

Point CurveFitter::Axis::from_map(Point point) const {
  const Point offset = {dot(point - origin, way), dot(point - origin, quarter_turn(way))};
  if (radius == 0) return offset;
  return {std::atan2(offset.y, offset.x) * radius, radius - length(offset)};
}

Point CurveFitter::Axis::to_map(Point point) const {
  if (radius != 0) {
    point = Point{std::cos(point.x / radius), std::sin(point.x / radius)} * (radius - point.y);
  }
  return origin + way * point.x + quarter_turn(way) * point.y;
}

// By least squares on the square of the radius.
CurveFitter::Axis CurveFitter::circle_through_pixels() const {
  const float share = 1 / static_cast<float>(pixels_.size());
  Point mean;
  for (const Point pixel : pixels_) mean = mean + pixel * share;
  float xx = 0;
  float xy = 0;
  float yy = 0;
  Point skew;
  for (const Point pixel : pixels_) {
    const Point offset = pixel - mean;
    xx += offset.x * offset.x * share;
    xy += offset.x * offset.y * share;
    yy += offset.y * offset.y * share;
    skew = skew + offset * (dot(offset, offset) * share / 2);
  }
  const Point centre = Point{skew.x * yy - skew.y * xy, skew.y * xx - skew.x * xy} *
                       (1 / std::max(xx * yy - xy * xy, 1e-3F));
  return {mean + centre, unit(centre) * -1, std::sqrt(dot(centre, centre) + xx + yy)};
}

// Sets points_, in the axis's own measures.
Status CurveFitter::follow(const Axis& axis, float slice_length) {
  points_.clear();
  Interval along;
  for (const Point pixel : pixels_) along.include(axis.from_map(pixel).x);
  const auto count = static_cast<size_t>(along.size() / slice_length);
  if (count < 3) return OCRC_OK;
  const float pitch = along.size() / static_cast<float>(count);
  OCRC_TRY(slices_.assign(count, {}));
  for (Point pixel : pixels_) {
    pixel = axis.from_map(pixel);
    Slice& slice = slices_[std::min(static_cast<size_t>((pixel.x - along.low) / pitch), count - 1)];
    slice.sum = slice.sum + pixel;
    ++slice.count;
  }
  for (Slice& slice : slices_) {
    if (slice.count == 0) return OCRC_OK;
    slice.sum = slice.sum * (1 / slice.count);
  }
  const auto slope_at = [&](size_t i) {
    const Point chord = slices_[std::min(i + 1, count - 1)].sum - slices_[i - (i != 0 ? 1 : 0)].sum;
    return chord.y / chord.x;
  };
  for (Point pixel : pixels_) {
    pixel = axis.from_map(pixel);
    const size_t i = std::min(static_cast<size_t>((pixel.x - along.low) / pitch), count - 1);
    const float slope = slope_at(i);
    const Point offset = pixel - slices_[i].sum;
    slices_[i].across.include((offset.y - slope * offset.x) / std::sqrt(1 + slope * slope));
  }
  thickness_ = 0;
  for (const Slice& slice : slices_) thickness_ += slice.across.size() / static_cast<float>(count);
  for (const Slice& slice : slices_) {
    if (slice.across.size() > kMostSwelling * thickness_) return OCRC_OK;
  }
  const auto area = static_cast<float>(pixels_.size() * kColumnStep);
  if (area < kLeastSolidity * thickness_ * along.size()) return OCRC_OK;

  // The slices' middles waver with the letters in them, so each leans on its neighbours. That
  // flattens a bend, so what is usual in the bends nearby is put back.
  const auto bend_at = [&](size_t i) {
    const size_t first = std::max(i, kBendReach + 1) - kBendReach;
    const size_t last = std::min(i + kBendReach, count - 2);
    const auto rise = [&](size_t at) { return slices_[at + 1].sum.y - slices_[at].sum.y; };
    return (rise(last) - rise(first - 1)) / static_cast<float>(last - first + 1);
  };
  const auto end_at = [&](size_t i, float x) {
    return Point{x, slices_[i].sum.y + slope_at(i) * (x - slices_[i].sum.x)};
  };
  OCRC_TRY(points_.push(end_at(0, along.low)));
  for (size_t i = 1; i + 1 < count; ++i) {
    const Point mean = (slices_[i - 1].sum + slices_[i].sum * 2 + slices_[i + 1].sum) * 0.25F;
    OCRC_TRY(points_.push({mean.x, mean.y - kFlattening * bend_at(i)}));
  }
  return points_.push(end_at(count - 1, along.high));
}

Status CurveFitter::fit(Span<const Run> runs, uint32_t first_run, const Quad& around) {
  points_.clear();
  const Quad level = around.turned(around.aspect() < 1 ? 1 : 0);
  const float chord = length(level.across());
  const float depth = length(level.down());
  float area = 0;
  for (uint32_t i = first_run; i != Run::kLast; i = runs[i].next) {
    area += static_cast<float>(runs[i].end - runs[i].begin);
  }
  if (area > kMostFill * chord * (depth + 1)) return OCRC_OK;

  pixels_.clear();
  for (uint32_t i = first_run; i != Run::kLast; i = runs[i].next) {
    for (uint32_t x = runs[i].begin; x < runs[i].end; x += kColumnStep) {
      OCRC_TRY(pixels_.push({static_cast<float>(x), static_cast<float>(runs[i].y)}));
    }
  }
  Axis axis = {level.centre(), unit(level.across()), 0};
  if (depth > kDeepBow * chord) {
    axis = circle_through_pixels();
    const float half_angle = std::min(std::acos(std::max(1 - depth / axis.radius, -1.0F)), 3.0F);
    if (axis.radius < chord)
      OCRC_TRY(follow(axis, kSliceLength * area / (2 * half_angle * axis.radius) / 2));
  }
  if (points_.empty()) {
    axis = {level.centre(), unit(level.across()), 0};
    OCRC_TRY(follow(axis, kSliceLength * area / chord));
  }
  if (points_.empty()) return OCRC_OK;
  const bool is_long = points_.back().x - points_[0].x >= kLeastLength * thickness_;
  Interval bow;
  for (Point& point : points_) point = axis.to_map(point);
  const Point beside = quarter_turn(unit(points_.back() - points_[0]));
  for (const Point point : points_) bow.include(dot(point, beside));
  // A column of numbers wavers with their widths.
  const bool is_column = std::abs(beside.x) > std::abs(beside.y);
  if (!is_long || chord < kLeastLength * thickness_ || thickness_ < kLeastThickness ||
      bow.size() < (is_column ? kLeastColumnBow : kLeastBow) * thickness_)
    points_.clear();
  // Text along the bottom of a ring runs anticlockwise.
  if (axis.radius != 0 && axis.way.y > std::abs(axis.way.x))
    std::reverse(points_.begin(), points_.end());
  return OCRC_OK;
}

}  // namespace ocrc::runtime
