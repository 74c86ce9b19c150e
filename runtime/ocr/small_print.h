// DET sees a large picture shrunk, and so misses print that is small in it. Where fine detail lies
// outside the lines that read well, it looks again at the picture's own scale.
#pragma once

#include <cstdint>

#include "runtime/ocr/line.h"
#include "runtime/ocr/map_layout.h"

namespace ocrc::runtime {

class SmallPrintFinder {
 public:
  // Chooses where to look again, given the lines that DET found at `scale`. If they are not read,
  // their scores are DET's.
  Status find_areas(const Picture& picture, float scale, Span<const Line> lines, bool are_read,
                    uint32_t most_threads);
  // None overlap.
  [[nodiscard]] Span<const MapLayout> areas() const { return layouts_.view(); }

  // Of the lines from `first` on, which DET found in `area`, keeps the small and whole ones.
  void keep_small_lines(const MapLayout& area, size_t first, Vector<Line>& lines) const;
  // The lines from `first` on come from the areas. Of text that was found twice, one line stays.
  // Returns those of them that remain.
  Span<Line> merge(size_t first, Vector<Line>& lines);

 private:
  struct Area {
    Interval x, y;

    [[nodiscard]] float pixels() const { return x.size() * y.size(); }
  };

  // Calls visit(begin, end) for each row of the cells under `quad`.
  template <typename Visit>
  void visit_cells(const Quad& quad, Visit visit);
  void cover(Span<const Line> lines, size_t index);
  void uncover();
  void cover_only(Span<Line> lines);
  float covered_share(const Line& line);
  [[nodiscard]] bool may_be_column(const Line& line) const;
  [[nodiscard]] bool is_trusted(const Line& line) const;
  // Whether a trusted line that read very well has the same box.
  [[nodiscard]] bool is_known(const Line& line, Span<const Line> earlier) const;
  [[nodiscard]] Interval uncovered_detail(uint32_t row) const;
  Status add_area(Area area);

  const Picture* picture_ = nullptr;
  float scale_ = 1;
  bool are_read_ = false;
  bool runs_down_ = false;  // as most of its lines do
  uint32_t columns_ = 0;
  uint32_t rows_ = 0;
  Vector<uint16_t> covered_;  // for each cell of the picture: one more than a line's index, or 0
  Vector<Interval> detail_;   // for each row of cells
  Vector<Area> areas_;
  Vector<MapLayout> layouts_;
};

}  // namespace ocrc::runtime
