// Which line lies over each part of a picture, on a coarse grid.
#pragma once

#include <cstdint>

#include "runtime/ocr/line.h"

namespace ocrc::runtime {

// Calls visit(first, end) with the indices of each row of the cells under `quad`.
template <typename Visit>
void visit_cells(const Quad& quad, Point cell_size, uint32_t columns, uint32_t rows, Visit visit) {
  Interval extent;
  for (const Point corner : quad.corners) extent.include(corner.y / cell_size.y);
  for (uint32_t row = clipped(extent.low, rows); row < clipped(extent.high + 1, rows); ++row) {
    const float y = std::clamp(static_cast<float>(row) + 0.5F, extent.low, extent.high);
    const Interval span = quad.span_at(y * cell_size.y);
    if (span.size() < 0) continue;
    const size_t start = size_t{row} * columns;
    visit(start + clipped(span.low / cell_size.x, columns),
          start + clipped(span.high / cell_size.x + 1, columns));
  }
}

class Cover {
 public:
  // Where lines overlap, the one whose middle is nearer prevails.
  Status paint(Span<const Line> lines, const Picture& picture, float cell_side);

  // kNone where there is no line.
  [[nodiscard]] uint32_t line_at(Point point) const { return uint32_t{cell_at(point)} / 2 - 1; }
  // In the middle of a line's height, where there are glyphs but no rules.
  [[nodiscard]] bool is_in_text(Point point) const { return cell_at(point) % 2 == 1; }
  [[nodiscard]] bool holds(Point point) const {
    return point.x >= 0 && point.y >= 0 && point.x * scale_ < static_cast<float>(columns_) &&
           point.y * scale_ < static_cast<float>(rows_);
  }

 private:
  [[nodiscard]] uint16_t cell_at(Point point) const {
    return cells_[size_t{clipped(point.y * scale_, rows_ - 1)} * columns_ +
                  clipped(point.x * scale_, columns_ - 1)];
  }

  float scale_ = 1;
  uint32_t columns_ = 0;
  uint32_t rows_ = 0;
  Vector<uint16_t> cells_;  // twice one more than the line's index, plus one in its middle
};

constexpr size_t kMostCoveringLines = UINT16_MAX / 2 - 1;

}  // namespace ocrc::runtime
