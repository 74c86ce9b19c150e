// Charts and diagrams that a page draws with paths.
#pragma once

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

// Where paths that are neither rules nor the shading of text lie close together.
std::vector<Area> charts_of(const PageContents& page);

}  // namespace ocrc::sdk
