// DET often breaks sideways print, such as a number stamped down a margin, into a stack of boxes of
// one character each. A stack is also read as one line, downwards and upwards.
#pragma once

#include <cstdint>

#include "runtime/ocr/contests.h"
#include "runtime/ocr/ranking.h"

namespace ocrc::runtime {

class StackJoiner {
 public:
  Status propose(Span<const Line> lines, Contests& contests);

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
  Status follow_stack(size_t first, Span<const Line> lines, Contests& contests);

  Vector<Piece> pieces_;
  Vector<Ranked> downwards_;  // of the pieces
  Vector<uint32_t> members_;  // the lines of one stack
};

}  // namespace ocrc::runtime
