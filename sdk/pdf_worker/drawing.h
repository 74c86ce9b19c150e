// A page, or a part of one, as pixels.
#pragma once

#include <span>

#include "sdk/inputs/pdf_messages.h"
#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

// On white. A pixel's bytes are red, green, blue and one unused.
void draw_page(const PageContents& page, pdfium::Form* form, const PageSize& size, bool is_sharp,
               std::span<uint32_t> pixels);

// Whether this area would look the same without the objects.
bool leaves_no_mark(const PageContents& page, std::span<pdfium::Object* const> objects,
                    const Area& area);

}  // namespace ocrc::sdk
