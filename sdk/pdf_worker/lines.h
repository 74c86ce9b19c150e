// From glyphs to lines: what stands close together on one baseline, in whatever order it is drawn.
// A table's cells are lines of their own, as they are when read from pixels.
#pragma once

#include <span>

#include "sdk/pdf_worker/glyphs.h"

namespace ocrc::sdk {

// From left to right, with one space between words and none at either end.
using GlyphLine = std::vector<Glyph>;

// What is drawn twice in one place, to look bold or to cast a shadow, comes once.
std::vector<GlyphLine> lines_of(std::vector<Glyph> glyphs, std::span<const Area> rules);

}  // namespace ocrc::sdk
