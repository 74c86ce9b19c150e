// Invisible text that lies on a page's words.
#pragma once

#include <string>

#include "sdk/outputs/page.h"
#include "sdk/outputs/pdf/blank_font.h"

namespace ocrc::sdk {

// PDF operators. Their unit is a pixel, from the picture's bottom left corner. Adds to `used`.
std::string text_layer(const Page& page, UsedBlocks& used);

}  // namespace ocrc::sdk
