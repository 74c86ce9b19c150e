// Steps that mend glyphs by their neighbours in the order of drawing, before lines are formed.
#pragma once

#include "sdk/pdf_worker/glyphs.h"

namespace ocrc::sdk {

// Some writers give the whole text of a word or a syllable to one of its glyphs, and none to the
// others. Spreads it over them all.
void spread_clusters(std::vector<Glyph>& glyphs);

// Puts marks, and accents that are drawn by themselves, with their letters.
void attach_marks(std::vector<Glyph>& glyphs);

// Turns the frame of upright glyphs that stand one below another, so that they run along it.
void turn_vertical_text(std::vector<Glyph>& glyphs);

}  // namespace ocrc::sdk
