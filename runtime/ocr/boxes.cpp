#include "runtime/ocr/boxes.h"

#include <algorithm>
#include <numeric>

#include "runtime/ocr/byte_vectors.h"

namespace ocrc::runtime {
namespace {

constexpr float kMinSide = 3;
constexpr float kMinGrownSide = 5;
constexpr float kMostRoundAspect = 1.5F;
constexpr float kMostLevellingCost = 1.25F;

struct Rectangle {
  Point centre;
  Point direction;  // of its width; a unit vector
  float width = 0;
  float height = 0;

  [[nodiscard]] float area() const { return width * height; }
  // DET marks a shrunken core of each line; this restores the rest, half on each side.
  [[nodiscard]] float growth(float unclip_ratio) const {
    return area() * unclip_ratio / (width + height);
  }
  [[nodiscard]] Quad quad() const {
    return Quad::around(centre, direction * width, quarter_turn(direction) * height);
  }
};

// Extends a chain that runs down one side of a region, keeping it convex. `outward` is 1 on the
// right side and -1 on the left.
Status extend(Vector<Point>& side, Point point, double outward) {
  size_t size = side.size();
  for (; size >= 2; --size) {
    const Point to_last = side[size - 1] - side[size - 2];
    const Point to_new = point - side[size - 2];
    if ((double{to_last.x} * to_new.y - double{to_last.y} * to_new.x) * outward > 0) break;
  }
  side.truncate(size);
  return side.push(point);
}

// The smallest around `hull` whose width runs along `direction`.
Rectangle enclose(Span<const Point> hull, Point origin, Point direction) {
  const Point normal = quarter_turn(direction);
  Interval along;
  Interval beside;
  for (const Point point : hull) {
    along.include(dot(point - origin, direction));
    beside.include(dot(point - origin, normal));
  }
  return {origin + direction * along.middle() + normal * beside.middle(), direction, along.size(),
          beside.size()};
}

// The smallest rectangle around a convex polygon has a side along one of its edges.
Rectangle smallest_rectangle(Span<const Point> hull) {
  Rectangle best;
  float best_area = kInfinity;
  Point previous = hull.back();
  for (const Point corner : hull) {
    Point edge = corner - previous;
    previous = corner;
    if (edge.x == 0 && edge.y == 0) continue;
    while (edge.x < std::abs(edge.y)) edge = quarter_turn(edge);
    const float size = length(edge);
    const Rectangle box = enclose(hull, corner, {edge.x / size, edge.y / size});
    if (box.area() >= best_area) continue;
    best_area = box.area();
    best = box;
  }
  return best;
}

// The blob of a lone character is round, and the slant of its smallest rectangle is chance.
Rectangle level_if_round(Span<const Point> hull, const Rectangle& smallest) {
  const auto [shorter, longer] = std::minmax(smallest.width, smallest.height);
  if (longer > kMostRoundAspect * shorter) return smallest;
  const Rectangle level = enclose(hull, hull[0], {1, 0});
  return level.area() <= kMostLevellingCost * smallest.area() ? level : smallest;
}

uint64_t sum_of(const uint8_t* begin, const uint8_t* end) {
  const hn::Full128<uint64_t> halves;
  auto sums = hn::Zero(halves);
  for (; end - begin >= int{kLanes}; begin += kLanes)
    sums = hn::Add(sums, hn::SumsOf8(load(begin)));
  return std::accumulate(begin, end, hn::ReduceSum(halves, sums));
}

// Like Paddle's, the mean is over a quad whose corners are cut down to whole pixels.
float mean_probability(const ProbabilityMap& map, Quad quad) {
  constexpr float kRoundingSlack = 1e-3F;
  Interval rows;
  for (Point& corner : quad.corners) {
    corner = {std::floor(corner.x + kRoundingSlack), std::floor(corner.y + kRoundingSlack)};
    rows.include(corner.y);
  }
  uint64_t total = 0;
  uint64_t count = 0;
  for (uint32_t y = clipped(rows.low, map.height); y < clipped(rows.high + 1, map.height); ++y) {
    const Interval span = quad.span_at(static_cast<float>(y));
    const uint8_t* begin = map.row(y) + clipped(span.low + 0.5F, map.width);
    const uint8_t* end = map.row(y) + clipped(span.high + 1.5F, map.width);
    total += sum_of(begin, end);
    count += static_cast<uint64_t>(end - begin);
  }
  return static_cast<float>(total) / (255 * static_cast<float>(std::max<uint64_t>(count, 1)));
}

}  // namespace

// Only the two ends of each row can be on the hull, and rows come in order.
Status BoxFinder::find_hull(uint32_t first_run) {
  hull_.clear();
  left_side_.clear();
  for (uint32_t i = first_run; i != Run::kLast; i = runs_[i].next) {
    const Run& leftmost = runs_[i];
    while (runs_[i].next != Run::kLast && runs_[runs_[i].next].y == leftmost.y) i = runs_[i].next;
    const auto y = static_cast<float>(leftmost.y);
    OCRC_TRY(extend(left_side_, {static_cast<float>(leftmost.begin), y}, -1));
    OCRC_TRY(extend(hull_, {static_cast<float>(runs_[i].end - 1), y}, 1));
  }
  std::reverse(left_side_.begin(), left_side_.end());
  return hull_.append(left_side_.data(), left_side_.size());
}

float BoxFinder::region_probability(const ProbabilityMap& map, uint32_t first_run) const {
  uint64_t total = 0;
  uint64_t count = 0;
  for (uint32_t i = first_run; i != Run::kLast; i = runs_[i].next) {
    const uint8_t* row = map.row(runs_[i].y);
    total += sum_of(row + runs_[i].begin, row + runs_[i].end);
    count += runs_[i].end - runs_[i].begin;
  }
  return static_cast<float>(total) / (255 * static_cast<float>(count));
}

// The fitter's curve grows as a rectangle of its length would.
Status BoxFinder::grow_curve(float unclip_ratio, ScoredBox& box, Vector<Segment>& segments) {
  const Span<const Point> points = fitter_.points();
  const size_t last = points.size() - 1;
  Rectangle core{{}, {}, 0, fitter_.thickness()};
  for (size_t i = 0; i < last; ++i) core.width += length(points[i + 1] - points[i]);
  const float growth = core.growth(unclip_ratio);
  const float height = core.height + growth;
  ribs_.clear();
  for (size_t i = 0; i <= last; ++i) {
    const Point way = unit(points[std::min(i + 1, last)] - points[i - (i != 0 ? 1 : 0)]);
    const Point middle = points[i] + way * (i == 0 ? -growth / 2 : i == last ? growth / 2 : 0);
    const Point half = quarter_turn(way) * (height / 2);
    OCRC_TRY(ribs_.push({middle - half, middle + half}));
  }
  return curve_through(ribs_.view(), segments, box.curve, box);
}

Status BoxFinder::find(const ProbabilityMap& map, const BoxSettings& settings,
                       Vector<ScoredBox>& boxes, Vector<Segment>& segments) {
  boxes.clear();
  OCRC_TRY(text_.set_where_over(map, static_cast<uint8_t>(settings.pixel_threshold * 255)));
  OCRC_TRY(find_regions(text_, 0, map.height, runs_));
  for (uint32_t i = 0; i < runs_.size(); ++i) {
    if (runs_[i].root != i || runs_[i].next == Run::kLast) continue;
    OCRC_TRY(find_hull(i));
    Rectangle box = smallest_rectangle(hull_.view());
    if (std::min(box.width, box.height) < kMinSide) continue;
    if (settings.follows_curves) OCRC_TRY(fitter_.fit(runs_.view(), i, box.quad()));
    if (settings.follows_curves && !fitter_.points().empty()) {
      ScoredBox curved = {{}, region_probability(map, i)};
      if (curved.score < settings.box_threshold) continue;
      OCRC_TRY(grow_curve(settings.unclip_ratio, curved, segments));
      OCRC_TRY(boxes.push(curved));
      continue;
    }
    const float score = mean_probability(map, box.quad());
    if (score < settings.box_threshold) continue;
    box = level_if_round(hull_.view(), box);
    const float growth = box.growth(settings.unclip_ratio);
    box.width += growth;
    box.height += growth;
    if (std::min(box.width, box.height) >= kMinGrownSide) OCRC_TRY(boxes.push({box.quad(), score}));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
