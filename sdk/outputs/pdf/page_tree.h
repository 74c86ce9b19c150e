// A PDF's pages, counted as PDFium counts them, so that text goes on the page it was read from.
// qpdf's own list leaves out a page whose object is missing.
#pragma once

#include <qpdf/QPDFMatrix.hh>

#include "sdk/outputs/pdf/objects.h"

namespace ocrc::sdk {

// Puts a blank page where one is missing, and a copy where one is listed twice.
Objects pages_of(QPDF& pdf);

// Makes these the only pages. Each takes with it what it inherited.
void set_pages(QPDF& pdf, const Objects& pages);

// A page's own entry, or else the one that it inherits.
Object inherited(const Object& page, const std::string& key);

// The part of the page that is displayed, in its own space.
Object::Rectangle visible_area(const Object& page);
// From the unit square, as the page is displayed, to that area.
QPDFMatrix displayed_to_page(const Object& page);

// The label of the page at this index, as the start of a range; null if the PDF has no labels.
Object label_at(const NumberTree& labels, long long index);

}  // namespace ocrc::sdk
