#include "sdk/pdf_worker/drawing.h"

#include <cmath>
#include <new>

namespace ocrc::sdk {
namespace {

using pdfium::api;

pdfium::Owned<pdfium::Bitmap> draw_onto(std::span<uint32_t> pixels, int width, int height,
                                        pdfium::Page* page, const pdfium::Matrix& to_pixels,
                                        int flags) {
  std::ranges::fill(pixels, UINT32_MAX);
  pdfium::Owned<pdfium::Bitmap> bitmap(
      api().wrap_pixels(width, height, pdfium::kFourBytesAPixel, pixels.data(), 4 * width),
      api().close_bitmap);
  if (!bitmap) throw std::bad_alloc();
  const pdfium::Rectangle whole{0, 0, static_cast<float>(width), static_cast<float>(height)};
  api().draw_page(bitmap.get(), page, &to_pixels, &whole, flags);
  return bitmap;
}

}  // namespace

void draw_page(const PageContents& page, pdfium::Form* form, const PageSize& size, bool is_sharp,
               std::span<uint32_t> pixels) {
  // PDFium rounds a picture's edges outwards. Without this margin, the least error in a page's
  // size would stretch its scan by a pixel.
  constexpr float kMargin = 0.05F;
  const pdfium::Matrix to_pixels{
      .a = (static_cast<float>(size.width) - 2 * kMargin) / api().page_width(page.page),
      .d = (static_cast<float>(size.height) - 2 * kMargin) / api().page_height(page.page),
      .e = kMargin,
      .f = kMargin};
  const int flags =
      pdfium::kDrawAnnotations | pdfium::kRedFirst | (is_sharp ? pdfium::kNearestPixel : 0);
  api().add_to_form(page.page, form);
  const auto bitmap = draw_onto(pixels, size.width, size.height, page.page, to_pixels, flags);
  api().draw_fields(form, bitmap.get(), page.page, 0, 0, size.width, size.height, 0, flags);
  api().remove_from_form(page.page, form);
}

bool leaves_no_mark(const PageContents& page, std::span<pdfium::Object* const> objects,
                    const Area& area) {
  constexpr float kPixelsPerPoint = 2;
  constexpr float kLongestSide = 1200;
  if (area.is_empty()) return true;
  const float scale =
      std::min(kPixelsPerPoint, kLongestSide / std::max(area.width(), area.height()));
  const int width = std::max(1, static_cast<int>(scale * area.width()));
  const int height = std::max(1, static_cast<int>(scale * area.height()));
  const pdfium::Matrix to_pixels{.a = scale * page.unit,
                                 .d = scale * page.unit,
                                 .e = -scale * area.left,
                                 .f = -scale * area.top};
  std::vector<uint32_t> without(size_t{1} * width * height);
  std::vector<uint32_t> with(without.size());
  for (pdfium::Object* object : objects) api().set_active(object, 0);
  draw_onto(without, width, height, page.page, to_pixels, 0);
  for (pdfium::Object* object : objects) api().set_active(object, 1);
  draw_onto(with, width, height, page.page, to_pixels, 0);
  return with == without;
}

}  // namespace ocrc::sdk
