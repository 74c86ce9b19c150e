// DET often breaks sideways print, such as a number stamped down a margin, into a stack of boxes of
// one character each. A stack is also read as one line, in the same batch, and the better reading
// stays.
#pragma once

#include <cstdint>

#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

class StackJoiner {
 public:
  // Before REC: appends two lines for each stack, to be read downwards and upwards.
  Status propose(Vector<Line>& lines);
  // After it: leaves either the boxes of each stack, or one of its two lines.
  void settle(Vector<Line>& lines) const;

 private:
  struct Piece {
    Interval x, y;
    uint32_t line;
    bool taken;

    void include(Point point) {
      x.include(point.x);
      y.include(point.y);
    }
    [[nodiscard]] bool continues(const Piece& above) const;
  };

  Status find_pieces(Span<const Line> lines);
  Status follow_stack(size_t first, Vector<Line>& lines);

  Vector<Piece> pieces_;      // from the top of the page down
  Vector<uint32_t> members_;  // the lines of one stack after another
  Vector<size_t> ends_;       // of each stack, in members_
};

}  // namespace ocrc::runtime
