// Finds how far a page lies turned, once its long lines have been read the right way up.
#pragma once

#include "runtime/ocr/glyphs.h"
#include "runtime/ocr/recognizer.h"

namespace ocrc::runtime {

class TurnFinder {
 public:
  // Sets `turn` to quarters clockwise. An upright page of horizontal text costs no submit.
  Status find(Recognizer& recognizer, Span<const Line> lines, int& turn);

 private:
  // Whether the lines that run this way are columns of upright characters.
  Status test_for_columns(Recognizer& recognizer, Span<const Line> lines, int direction,
                          bool& columns);

  Vector<Line> trials_;
  Vector<Reading> expected_;  // one for each trial of a character
  Vector<Stretch> stretches_;
};

}  // namespace ocrc::runtime
