// Invisible text that lies on a page's words.
#pragma once

#include <qpdf/QPDFMatrix.hh>
#include <span>
#include <string>

#include "sdk/outputs/page.h"
#include "sdk/outputs/pdf/blank_font.h"

namespace ocrc::sdk {

struct LayerSettings {
  QPDFMatrix displayed_to_page;  // from the unit square that the page's pixels fill
  std::string font_prefix = kFontPrefix;
  uint32_t turn = 0;      // of the page's pixels, which the PDF undoes
  bool artifact = false;  // a tagged PDF may hold nothing else that is outside its tags
};

// PDF operators, which leave the graphics state as it was. Adds to `used`.
std::string text_layer(const Page& page, std::span<const Line> lines, const LayerSettings& settings,
                       UsedBlocks& used);

}  // namespace ocrc::sdk
