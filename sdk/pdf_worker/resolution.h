// The resolution at which a PDF page loses no text.
#pragma once

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

// A scan's own resolution; for anything else, enough for small print and for its pictures.
double suitable_dpi(const PageContents& page);

// The most that stays within the runtime's limits.
double highest_dpi(const PageContents& page);

}  // namespace ocrc::sdk
