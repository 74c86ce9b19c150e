// DET sees a large picture shrunk, and so misses print that is small in it. Where fine detail lies
// outside the lines that read well, it looks again at the picture's own scale.
#pragma once

#include <cstdint>

#include "runtime/ocr/map_layout.h"
#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

class SmallPrintFinder {
 public:
  // Chooses where to look again, given the lines that DET found at `scale`. If they are not read,
  // their scores are DET's.
  Status find_bands(const Picture& picture, float scale, Span<const Line> lines, bool are_read);
  // Each is as wide as the picture, and none overlap.
  [[nodiscard]] Span<const MapLayout> bands() const { return bands_.view(); }

  // Of the lines from `first` on, which DET found in `band`, keeps the small and whole ones.
  void keep_small_lines(const MapLayout& band, size_t first, Vector<Line>& lines) const;
  // The lines from `first` on come from the bands. Of text that was found twice, one line stays.
  // Returns those of them that remain.
  Span<Line> merge(size_t first, Vector<Line>& lines);

 private:
  // Calls visit(begin, end) for each row of the cells under `quad`.
  template <typename Visit>
  void visit_cells(const Quad& quad, Visit visit);
  void cover(const Line& line);
  void cover_only(Span<Line> lines);
  float covered_share(const Line& line);
  [[nodiscard]] bool is_trusted(const Line& line) const;
  [[nodiscard]] bool has_uncovered_detail(uint32_t row) const;

  const Picture* picture_ = nullptr;
  float scale_ = 1;
  bool are_read_ = false;
  uint32_t columns_ = 0;
  uint32_t rows_ = 0;
  Vector<uint8_t> covered_;     // for each cell of the picture
  Vector<uint8_t> has_detail_;  // for each row of cells
  Vector<MapLayout> bands_;
};

}  // namespace ocrc::runtime
