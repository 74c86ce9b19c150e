// Invisible text that lies on a page's words.
#pragma once

#include <string>

#include "tools/outputs/page.h"
#include "tools/outputs/pdf/blank_font.h"

namespace ocrc::tools {

// PDF operators. Their unit is a pixel, from the picture's bottom left corner. Adds to `used`.
std::string text_layer(const Page& page, UsedBlocks& used);

}  // namespace ocrc::tools
