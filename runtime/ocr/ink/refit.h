// Offers lines that are fitted to the ink, as rivals of DET's boxes and where it has none.
#pragma once

#include <cstdint>

#include "runtime/ocr/contests.h"
#include "runtime/ocr/ink/suspects.h"

namespace ocrc::runtime {

class Refitter {
 public:
  // All that one page's proposals need.
  struct Setting {
    const Ink& ink;
    Span<const Line> lines;
    Span<const ocrc_mark> marks;
    Recognizer& recognizer;
    Vector<Segment>& segments;
    Contests& contests;
  };

  Status propose(const Setting& setting);
  // After that: what lies under each line.
  [[nodiscard]] Span<const LineInk> line_inks() const { return suspects_.lines().view(); }

 private:
  // The line nearest to a phrase in its row, or kNone.
  [[nodiscard]] uint32_t row_mate(const Phrase& phrase) const;
  [[nodiscard]] bool is_in_picture(const Phrase& phrase) const;
  [[nodiscard]] bool shows_other_text(const Line& stray) const;
  // Each leaves `line` dropped if the phrase is no such thing.
  Status fit_dashes(const Phrase& phrase, uint32_t mate, Line& line) const;
  Status fit_text(const Phrase& phrase, Line& line) const;
  Status propose_group(Span<const Ranked> phrases, Span<const Ranked> holders);
  Status propose_drop_cap(const Blob& blob);
  Status add_segment(Line& line, Interval x, Interval y, float width) const;

  const Setting* setting_ = nullptr;
  PhraseFinder phrase_finder_;
  Suspects suspects_;
  Vector<Ranked> phrases_, holders_;  // keyed by their group
  Vector<Line> fitted_;
};

}  // namespace ocrc::runtime
