// Holds each line against the ink under it, to find those whose box may be wrong.
#pragma once

#include <cstdint>

#include "runtime/ocr/ink/phrases.h"

namespace ocrc::runtime {

enum class Suspicion : uint8_t {
  kNone,
  kEmpty,     // it holds nothing but a rule or a leader
  kPossible,  // it is wrong if its letters prove to be spaced, or its dots to be a leader
  kDoubtful,  // a box that fits its ink might read better
  kWalled,    // an upright rule seems to cross it
  kWrong,     // it spans rows, or holds ticks or a dash
};

struct LineInk {
  Interval x, y;
  float tallest = 0;  // of its blobs
  float widths = 0;   // their sum
  uint32_t count = 0;
  uint32_t flat = 0;  // of them: dots and dashes
  uint32_t lying = 0;
  uint32_t last_blob = kNone;
  bool is_in_comb = false;
  bool has_stray = false;  // ink that no line covers lies right beside it
  Suspicion suspicion = Suspicion::kNone;
  uint32_t parent = 0;  // among the lines that share phrases
};

class Suspects {
 public:
  Status find(const Ink& ink, const PhraseFinder& phrases, Span<const Line> lines,
              const Transcript& transcript);

  // One for each line.
  [[nodiscard]] Span<LineInk> lines() const { return lines_; }
  // The suspects' blobs, and those that no line covers.
  [[nodiscard]] Span<Scrap> scraps() const { return scraps_; }

 private:
  Status gather(const Ink& ink, const PhraseFinder& phrases, size_t line_count);
  Status has_rows(const Ink& ink, const LineInk& line, bool& rows);

  Vector<LineInk> lines_;
  Vector<uint32_t> earlier_blobs_;  // of the same line, for each blob
  Vector<Scrap> scraps_;
  Vector<Ranked> downwards_, gaps_;
  uint32_t strays_ = 0;
};

// Whether ink of this shape is a dash, beside capitals of this height.
bool is_dash(const Interval& x, const Interval& y, float text_height);

}  // namespace ocrc::runtime
