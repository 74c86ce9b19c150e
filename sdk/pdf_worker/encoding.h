// Finds the fonts whose characters are not what their glyphs show.
#pragma once

#include <span>

#include "sdk/pdf_worker/glyphs.h"

namespace ocrc::sdk {

// Sets is_unreadable in all their glyphs.
void mark_broken_fonts(PageGlyphs& page);

// Whether a line must be read from pixels. A lone symbol of no known character is not enough.
bool is_broken(std::span<const Glyph> line);

}  // namespace ocrc::sdk
