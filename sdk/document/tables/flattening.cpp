#include "sdk/document/tables/flattening.h"

#include "sdk/document/tables/box.h"
#include "sdk/support/median.h"

namespace ocrc::sdk::tables {
namespace {

// In heights of a line.
constexpr float kShortestSlopedLine = 3;  // the boxes of shorter ones are often just level
constexpr float kJitter = 0.12F;
constexpr float kLeastCorrection = 0.3F;

// Text may also line up by chance, as rules do not.
constexpr float kSteepestEdge = 0.4F;
constexpr float kSteepestRule = 0.7F;
constexpr size_t kLinesAhead = 8;

// A piece of what should be a row; or, with x and y swapped, of a column.
struct Stroke {
  ocrc_point from;
  ocrc_point to;
};

float squared(float value) { return value * value; }
float squared_distance(ocrc_point a, ocrc_point b) {
  return squared(a.x - b.x) + squared(a.y - b.y);
}

bool is_typed(const Page& page) {
  return 2 * std::ranges::count(page.lines, 0.0F, &Line::font_size) < std::ssize(page.lines);
}

ocrc_point centre_of_text(const Page& page) {
  Bounds bounds;
  for (const Line& line : page.lines) bounds.add(halfway(line.box[0], line.box[2]));
  return halfway({bounds.left, bounds.top}, {bounds.right, bounds.bottom});
}

// That of the median length of text.
float text_angle(const Page& page) {
  const float turn = static_cast<float>(page.turn) / 90 * kQuarterTurn;
  const TextFrame frame(turn);
  std::vector<WeightedValue> slopes;
  slopes.reserve(page.lines.size());
  for (const Line& line : page.lines) {
    const ocrc_point run =
        frame.from_picture({line.box[1].x - line.box[0].x, line.box[1].y - line.box[0].y});
    if (std::abs(run.y) < run.x) slopes.push_back({run.y / run.x, run.x});
  }
  return turn + std::atan(weighted_median(std::move(slopes)));
}

// Least squares, in which a stroke counts for less the more it misses the last fit.
Fan fit(const std::vector<Stroke>& strokes, float height, float reach) {
  constexpr int kRounds = 8;
  Fan fan;
  for (int round = 0; round < kRounds; ++round) {
    const float tolerance = height * std::max(kJitter, 2.0F / static_cast<float>(1 << round));
    // As if a short level stroke lay at each edge.
    double sum = squared(2 * height), sum_v = 0, sum_vv = sum * squared(reach) / 4;
    double sum_slope = 0, sum_v_slope = 0;
    for (const auto& [from, to] : strokes) {
      const float length = to.x - from.x;
      const float slope = (to.y - from.y) / length;
      const float v = from.y - slope * from.x;
      const float miss = length * (slope - fan.slope - fan.spread * v);
      const double weight = squared(length) / (1 + squared(miss / tolerance));
      sum += weight;
      sum_v += weight * v;
      sum_vv += weight * v * v;
      sum_slope += weight * slope;
      sum_v_slope += weight * v * slope;
    }
    const double spread = (sum * sum_v_slope - sum_v * sum_slope) / (sum * sum_vv - sum_v * sum_v);
    fan = {static_cast<float>((sum_slope - spread * sum_v) / sum), static_cast<float>(spread)};
  }
  const float correction = (std::abs(fan.slope) + std::abs(fan.spread) * reach) * reach;
  return correction > kLeastCorrection * height && std::isfinite(correction) ? fan : Fan();
}

ocrc_point swapped(ocrc_point point) { return {point.y, point.x}; }

}  // namespace

std::array<ocrc_point, 2> ends_of(const ocrc_mark& rule) {
  const ocrc_point* box = rule.box;
  if (squared_distance(box[0], box[1]) > squared_distance(box[0], box[3]))
    return {halfway(box[0], box[3]), halfway(box[1], box[2])};
  return {halfway(box[0], box[1]), halfway(box[3], box[2])};
}

Flattening::Flattening(const Page& page) : centre_(centre_of_text(page)), frame_(text_angle(page)) {
  if (is_typed(page)) return;
  std::vector<Stroke> lines;
  float height = 0;
  for (const Line& line : page.lines) {
    lines.push_back({from_picture(start_of(line.box)), from_picture(end_of(line.box))});
    height += std::sqrt(squared_distance(line.box[0], line.box[3]) / squared(page.lines.size()));
  }
  std::vector<Stroke> rows;
  std::vector<Stroke> columns;
  const auto add = [](std::vector<Stroke>& strokes, ocrc_point from, ocrc_point to, float shortest,
                      float steepest) {
    const float length = std::abs(to.x - from.x);
    const bool counts = length > shortest && std::abs(to.y - from.y) < steepest * length;
    if (counts) strokes.push_back({from, to});
    return counts;
  };
  Box text;
  const float shortest = kShortestSlopedLine * height;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto [start, end] = lines[i];
    text.add({{start.x, end.x}, {start.y, end.y}});
    add(rows, start, end, shortest, 1);
    if (i > 0 && page.lines[i - 1].row == page.lines[i].row)
      add(rows, halfway(lines[i - 1].from, lines[i - 1].to), halfway(start, end), shortest, 1);
    for (const auto edge : {&Stroke::from, &Stroke::to}) {
      for (size_t k = i + 1; k < std::min(lines.size(), i + kLinesAhead); ++k) {
        if (std::abs((lines[k].*edge).y - (lines[i].*edge).y) < shortest &&
            add(columns, swapped(lines[i].*edge), swapped(lines[k].*edge), height / 2,
                kSteepestEdge))
          break;
      }
    }
  }
  for (const ocrc_mark& mark : page.marks) {
    if (mark.kind != OCRC_MARK_RULE) continue;
    const auto [from, to] = ends_of(mark);
    add(rows, from_picture(from), from_picture(to), height, kSteepestRule);
    add(columns, swapped(from_picture(from)), swapped(from_picture(to)), height, kSteepestRule);
  }
  const float reach = std::max(text.x.size(), text.y.size()) / 2;
  rows_ = fit(rows, height, reach);
  columns_ = fit(columns, height, reach);
}

ocrc_point Flattening::to_picture(ocrc_point flat) const {
  // Where the row's line meets the column's.
  const float row_slope = rows_.slope + rows_.spread * flat.y;
  const float column_slope = columns_.slope + columns_.spread * flat.x;
  const float x = (flat.x + column_slope * flat.y) / std::max(0.1F, 1 - row_slope * column_slope);
  const ocrc_point point = frame_.to_picture({x, flat.y + row_slope * x});
  return {point.x + centre_.x, point.y + centre_.y};
}

}  // namespace ocrc::sdk::tables
