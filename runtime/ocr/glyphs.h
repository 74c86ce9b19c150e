// Where a line's characters lie. CTC marks only a point near the middle of each, so their widths
// come from the distances between those points and from what kind of character each is.
#pragma once

#include <string_view>

#include "runtime/ocr/ctc.h"

namespace ocrc::runtime {

// A part of a line, from 0 at the start of its box to 1 at the end.
struct Stretch {
  float begin;
  float end;
};

// Whether `character` is Chinese, Japanese or Korean, and so fills a square.
bool is_square(std::string_view character);

uint32_t count_square(const Transcript& transcript, const Reading& reading);
inline bool is_mostly_square(const Transcript& transcript, const Reading& reading) {
  return 2 * count_square(transcript, reading) > reading.character_count;
}

// Gives a stretch for each character; a space's means nothing. They follow one another and do not
// overlap. `aspect` is the width of the line's box over its height.
Status place_glyphs(std::string_view text, Span<const Character> characters, float aspect,
                    Vector<Stretch>& stretches);

}  // namespace ocrc::runtime
