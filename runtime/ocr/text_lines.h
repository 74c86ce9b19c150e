// The text of a result, in the form that the C interface hands out.
#pragma once

#include <cstdint>

#include "runtime/ocr/bidi.h"
#include "runtime/ocr/glyphs.h"
#include "runtime/ocr/line.h"

namespace ocrc::runtime {

class TextLines {
 public:
  void clear();
  // Adds a line, of which `line` gives the numbers and the score. Its text is put in logical order.
  Status add(ocrc_line line, const Line& found, const Transcript& transcript, bool with_words);
  // Sets the pointers to text and outlines, which may have moved while lines were added.
  void finish();

  [[nodiscard]] Span<const ocrc_line> lines() const { return lines_.view(); }
  // Both are empty past the last line.
  [[nodiscard]] Span<const ocrc_span> characters(uint32_t line) const;
  [[nodiscard]] Span<const ocrc_span> words(uint32_t line) const;

  uint32_t turn_degrees = 0;
  Vector<ocrc_mark> marks;
  Vector<ocrc_unread> unread;

 private:
  // Sets order_ to the sequence in which the characters of `visual_` are read.
  Status find_order(Span<const Character> characters);
  Status add_spans(ocrc_line& line, const Line& found, Span<const Character> characters);

  Vector<ocrc_line> lines_;
  Vector<ocrc_span> spans_;       // for each line, its characters and then its words
  Vector<uint32_t> first_spans_;  // one for each line
  Vector<char> text_;             // each line's, then that of its spans; a zero ends each
  Vector<ocrc_point> outlines_;

  // For the line being added.
  Vector<Point> outline_;
  BidiSorter bidi_;
  Vector<char> visual_;
  Vector<uint32_t> starts_;
  Vector<uint32_t> order_;
  Vector<Stretch> stretches_;
};

}  // namespace ocrc::runtime
