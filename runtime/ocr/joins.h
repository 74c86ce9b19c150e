// Where a line bends, DET may lose it for a few letters. Its pieces are also read as one curve.
#pragma once

#include "runtime/ocr/contests.h"
#include "runtime/ocr/cover.h"

namespace ocrc::runtime {

class LineJoiner {
 public:
  // `cover` is of these lines.
  Status propose(Span<const Line> lines, const Cover& cover, Vector<Segment>& segments,
                 Contests& contests);

 private:
  struct Link {
    uint32_t next = kNone;
    bool follows = false;
  };

  Vector<Link> links_;  // one for each line
  Vector<Rib> ribs_;
};

}  // namespace ocrc::runtime
