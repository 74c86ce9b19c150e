// Finds photos, charts and drawings: ink in shapes too large for the page's text.
#pragma once

#include "runtime/ocr/ink/ink.h"

namespace ocrc::runtime {

class PictureFinder {
 public:
  // Finds the large shapes that no line explains.
  Status find_shapes(const Ink& ink, Span<const Line> lines);
  [[nodiscard]] float tallest_shape() const { return tallest_; }
  // Joins those shapes into pictures, and adds them and the rules to `marks`.
  Status add_marks(const Ink& ink, Span<const Line> lines, Vector<ocrc_mark>& marks);

 private:
  struct Area {
    Interval x, y;  // on the page's axes

    void include(const Area& other) {
      x.include(other.x);
      y.include(other.y);
    }
    [[nodiscard]] bool is_within(float gap, const Area& other) const {
      return x.overlap(other.x) > -gap && y.overlap(other.y) > -gap;
    }
  };

  // It holds too much text to be a picture.
  [[nodiscard]] bool is_text(const Area& area) const;
  // Takes `other` into `area`, unless that would make it text.
  bool absorb(Area& area, const Area& other) const;

  BitMap solids_;
  Vector<Run> runs_;
  Vector<Area> shapes_;
  Vector<Area> text_;
  float text_area_ = 0;
  float tallest_ = 0;
};

}  // namespace ocrc::runtime
