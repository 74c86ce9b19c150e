// Cuts a PDF down to one of its pages.
#pragma once

#include "sdk/outputs/pdf/objects.h"

namespace ocrc::sdk {

// The other pages go, with their pictures, fields and tags, and the links and bookmarks that led
// to them. What belongs to the whole file stays.
void keep_only_page(QPDF& pdf, const Objects& pages, size_t index);

}  // namespace ocrc::sdk
