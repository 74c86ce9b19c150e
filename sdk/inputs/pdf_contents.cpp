#include "sdk/inputs/pdf_contents.h"

#include <algorithm>
#include <cmath>

#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;
using pdfium::Matrix;
using pdfium::Object;
using pdfium::ObjectType;

// From an object's own space to the page's. Offsets are left out: they change no size.
Matrix placement(Object* object, const Matrix& outer) {
  Matrix own{};
  api().matrix(object, &own);
  return {own.a * outer.a + own.b * outer.c, own.a * outer.b + own.b * outer.d,
          own.c * outer.a + own.d * outer.c, own.c * outer.b + own.d * outer.d};
}

void add_picture(Object* object, const Matrix& to_inches, PageContents& contents) {
  unsigned width = 0;
  unsigned height = 0;
  api().image_size(object, &width, &height);
  const double area = std::abs(to_inches.a * to_inches.d - to_inches.b * to_inches.c);
  if (!std::isnormal(area)) return;
  const double dpi = std::max(1.0 * width / std::hypot(to_inches.a, to_inches.b),
                              1.0 * height / std::hypot(to_inches.c, to_inches.d));
  contents.pictures.push_back({object, 1.0 * width, 1.0 * height, dpi,
                               std::min(1.0, area / (contents.width * contents.height))});
}

// PDFium bounds how deeply forms nest.
void add_object(Object* object, const Matrix& outer, PageContents& contents) {
  const ObjectType type = api().type(object);
  if (type == ObjectType::kImage) {
    add_picture(object, placement(object, outer), contents);
  } else if (type == ObjectType::kForm) {
    const Matrix inner = placement(object, outer);
    for (int i = 0; i < api().child_count(object); ++i) {
      add_object(api().child(object, i), inner, contents);
    }
  } else if (type != ObjectType::kText || api().text_mode(object) != pdfium::kInvisibleText) {
    contents.has_drawing = true;
  }
}

}  // namespace

PageContents contents_of(pdfium::Page* page) {
  PageContents contents{.width = api().page_width(page) / kPointsPerInch,
                        .height = api().page_height(page) / kPointsPerInch,
                        .has_drawing = api().annotation_count(page) > 0};
  constexpr Matrix kToInches{.a = 1 / kPointsPerInch, .d = 1 / kPointsPerInch};
  for (int i = 0; i < api().object_count(page); ++i) {
    add_object(api().object(page, i), kToInches, contents);
  }
  std::ranges::sort(contents.pictures, std::greater(), &PlacedPicture::dpi);
  return contents;
}

}  // namespace ocrc::sdk
