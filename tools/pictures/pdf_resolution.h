// The resolution at which a PDF page loses no text.
#pragma once

#include "tools/pictures/pdf_contents.h"

namespace ocrc::tools {

// A scan's own resolution; for anything else, enough for small print and for its pictures.
double suitable_dpi(const PageContents& page);

// The most that stays within the runtime's limits.
double highest_dpi(const PageContents& page);

}  // namespace ocrc::tools
