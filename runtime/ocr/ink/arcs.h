// Some detectors pass over text that runs round a seal or a badge. Its glyphs are then strays, and
// smeared together they make a region like one of DET's.
#pragma once

#include "runtime/ocr/boxes.h"
#include "runtime/ocr/contests.h"
#include "runtime/ocr/ink/ink.h"

namespace ocrc::runtime {

class ArcFinder {
 public:
  Status propose(const Ink& ink, Span<const Line> lines, BoxFinder& box_finder,
                 Vector<Segment>& segments, Contests& contests);

 private:
  Vector<Ranked> strays_;  // by size
  Vector<uint8_t> smeared_;
  Vector<ScoredBox> boxes_;
};

}  // namespace ocrc::runtime
