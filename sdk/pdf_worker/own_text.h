// A page's own text, and what is left to be read from pixels.
#pragma once

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

struct OwnText {
  TypedPage typed;
  std::vector<bool> needs_drawing;  // for each object: it is not text that `typed` holds in full
};

OwnText own_text_of(const PageContents& page);

}  // namespace ocrc::sdk
