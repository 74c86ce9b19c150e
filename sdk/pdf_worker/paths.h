// What a page's paths are, as far as reading goes.
#pragma once

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

std::vector<Area> rules_of(const PageContents& page);

// Whether some of them look like letters: a row of small, intricate shapes that differ.
bool may_outline_text(const PageContents& page);

}  // namespace ocrc::sdk
