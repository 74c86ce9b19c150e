// What a PDF page draws. Places are as in sdk/inputs/typed_page.h.
#pragma once

#include <vector>

#include "sdk/inputs/typed_page.h"
#include "sdk/pdf_worker/pdfium.h"

namespace ocrc::sdk {

inline ocrc_point transformed(ocrc_point p, const pdfium::Matrix& m) {
  return {m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}
Area transformed(const Area& area, const pdfium::Matrix& matrix);

// Text, a path, a picture or a shading.
struct Drawn {
  pdfium::Object* object;
  pdfium::ObjectType type;
  pdfium::Matrix placement;  // from its own space
  Area clip;
  Area bounds;        // within the clip
  const void* layer;  // shared by objects that a layer would hide together; null if none can
  bool is_hidden_text;

  bool is_flat() const { return std::min(bounds.width(), bounds.height()) < 0.02F; }
};

struct PlacedPicture {
  size_t drawn;  // its index
  double width;  // in its own pixels
  double height;
  double dpi;    // along its finer axis
  double share;  // of the page's area, up to 1
};

struct PageContents {
  pdfium::Page* page;
  float unit;    // points in one of the page's own units
  double width;  // in inches, as displayed
  double height;
  Area area;
  pdfium::Matrix to_display;            // from the page's own space
  std::vector<Drawn> drawn;             // in the order of drawing
  std::vector<PlacedPicture> pictures;  // the finest first
  bool has_drawing;                     // visible text, paths or annotations
};

PageContents contents_of(pdfium::Page* page, float unit, bool has_layers);

}  // namespace ocrc::sdk
