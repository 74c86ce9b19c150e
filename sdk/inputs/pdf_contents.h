// What a PDF page holds, as far as its resolution depends on it.
#pragma once

#include <vector>

#include "sdk/inputs/pdfium.h"

namespace ocrc::sdk {

struct PlacedPicture {
  pdfium::Object* object;
  double width;  // in its own pixels
  double height;
  double dpi;    // along its finer axis
  double share;  // of the page's area, up to 1
};

struct PageContents {
  double width;  // in inches, as displayed
  double height;
  std::vector<PlacedPicture> pictures;  // the finest first
  bool has_drawing;                     // visible text, paths or annotations
};

// Needs a turn with the page's copy of PDFium.
PageContents contents_of(pdfium::Page* page);

}  // namespace ocrc::sdk
