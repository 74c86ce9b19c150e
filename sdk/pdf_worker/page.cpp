#include "sdk/pdf_worker/page.h"

#include <cmath>

#include "sdk/inputs/limits.h"
#include "sdk/inputs/resolution.h"
#include "sdk/pdf_worker/drawing.h"
#include "sdk/pdf_worker/own_text.h"
#include "sdk/pdf_worker/resolution.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;

// A damaged logo does not cost a page its text.
constexpr double kMostDamagedShare = 0.05;

// As in EXIF, for a picture with this placement; 0 if it is slanted.
int orientation_of(const pdfium::Matrix& m) {
  const auto is_nil = [](float value) { return std::abs(value) < 0.01F; };
  // A picture's first row lies at the top of its own space, whose y grows upwards.
  if (is_nil(m.b) && is_nil(m.c)) return m.d < 0 ? (m.a > 0 ? 1 : 2) : (m.a > 0 ? 4 : 3);
  if (is_nil(m.a) && is_nil(m.d)) return m.b > 0 ? (m.c < 0 ? 5 : 6) : (m.c < 0 ? 8 : 7);
  return 0;
}

bool paints_in_black(pdfium::Object* stencil) {
  unsigned red = 1;
  unsigned green = 1;
  unsigned blue = 1;
  unsigned alpha = 0;
  api().fill_colour(stencil, &red, &green, &blue, &alpha);
  return red + green + blue == 0;
}

PdfPixels pack_if_grey(std::span<uint32_t> pixels, const PageSize& size) {
  uint32_t colour = 0;
  for (const uint32_t pixel : pixels) colour |= (pixel ^ pixel >> 8) & 0xFFFF;
  if (colour != 0) return {4};
  auto* row = reinterpret_cast<uint8_t*>(pixels.data());
  for (size_t first = 0; first < pixels.size(); first += size.width, row += (size.width + 3) & ~3) {
    for (int x = 0; x < size.width; ++x) row[x] = static_cast<uint8_t>(pixels[first + x]);
  }
  return {1};
}

}  // namespace

OpenPage::OpenPage(Document& document, const PdfRequest& request)
    : document_(document),
      reads_text_(request.step == PdfStep::kRead),
      contents_(document.open_page(request.page)) {
  measure(request.dpi);
  if (request.step == PdfStep::kMeasure) return;
  if (reads_text_) {
    document.merge_annotations(request.page, contents_);
    OwnText own = own_text_of(contents_);
    parsed_.typed = std::move(own.typed);
    needs_drawing_ = std::move(own.needs_drawing);
  } else {
    needs_drawing_.assign(contents_.drawn.size(), true);
  }
  parsed_.needs_pixels = !reads_text_ || !parsed_.typed.unread.empty();
  if (!parsed_.needs_pixels) return;
  for (const PlacedPicture& picture : contents_.pictures) {
    check_pixel_limits("", picture.width, picture.height, "Cut or shrink the page's picture.");
  }
  if (contents_.pictures.size() == 1) find_scan(request.page);
}

void OpenPage::measure(double wanted_dpi) {
  const double suitable = suitable_dpi(contents_);
  const double dpi = wanted_dpi != 0 ? wanted_dpi : std::min(suitable, highest_dpi(contents_));
  const double width = std::max(1.0, std::round(contents_.width * dpi));
  const double height = std::max(1.0, std::round(contents_.height * dpi));
  check_pixel_limits("", width, height, "Give a lower --dpi.");
  parsed_.size = {static_cast<int>(width), static_cast<int>(height), contents_.width,
                  contents_.height, wanted_dpi == 0 && dpi < suitable};
  is_at_own_resolution_ = std::ranges::count(contents_.pictures, dpi, &PlacedPicture::dpi) != 0;
}

void OpenPage::find_scan(int index) {
  const PlacedPicture& picture = contents_.pictures[0];
  const PageSize& size = parsed_.size;
  // ocrc makes room only for the page's pixels.
  if (picture.share < kMostDamagedShare ||
      picture.width * picture.height > 4.0 * size.width * size.height)
    return;
  StoredScan stored = document_.structure().only_picture(index);
  if (stored.facts.width != picture.width || stored.facts.height != picture.height) return;
  ScanFacts& scan = parsed_.scan = stored.facts;
  parsed_.scan_stream = std::move(stored.stream);

  for (size_t i = 0; i < contents_.drawn.size(); ++i) {
    if (i != picture.drawn && needs_drawing_[i] && !contents_.drawn[i].is_hidden_text) return;
  }
  const Drawn& drawn = contents_.drawn[picture.drawn];
  if ((!reads_text_ && api().annotation_count(contents_.page) > 0) || drawn.layer != nullptr ||
      api().has_transparency(drawn.object) != 0 ||
      (stored.is_stencil && !paints_in_black(drawn.object))) {
    return;
  }
  const float across = static_cast<float>(size.width) / contents_.area.width();
  const float down = static_cast<float>(size.height) / contents_.area.height();
  const Area placed = transformed(Area{0, 0, 1, 1}, drawn.placement);
  const int orientation = orientation_of(drawn.placement);
  const bool is_on_its_side = orientation > 4;
  const Area on_page = placed.within(contents_.area);
  const bool is_clipped = across * (on_page.width() - drawn.bounds.width()) > 1 ||
                          down * (on_page.height() - drawn.bounds.height()) > 1;
  if (is_clipped || drawn.bounds.is_empty() ||
      std::abs(across * placed.width() - (is_on_its_side ? picture.height : picture.width)) > 1 ||
      std::abs(down * placed.height() - (is_on_its_side ? picture.width : picture.height)) > 1) {
    return;
  }
  scan.orientation = orientation;
  scan.left = static_cast<int>(std::lround(across * placed.left));
  scan.top = static_cast<int>(std::lround(down * placed.top));
}

PdfPixels OpenPage::draw(std::span<uint32_t> pixels) const {
  for (size_t i = 0; i < contents_.drawn.size(); ++i) {
    if (!needs_drawing_[i]) api().set_active(contents_.drawn[i].object, 0);
  }
  // A scan that lies between pixels is stretched by one, and smoothing would blur it all.
  draw_page(contents_, document_.form(), parsed_.size, is_at_own_resolution_, pixels);
  // ocrc has decoded a scan itself.
  if (parsed_.scan.encoding == ScanEncoding::kNone) {
    check_pictures_decode(
        parsed_.typed.lines.empty() &&
        std::ranges::all_of(pixels, [](uint32_t pixel) { return pixel == UINT32_MAX; }));
  }
  return reads_text_ && shows_nothing_unread(pixels) ? PdfPixels{0}
                                                     : pack_if_grey(pixels, parsed_.size);
}

// PDFium leaves out a picture that it cannot decode, and says nothing.
void OpenPage::check_pictures_decode(bool is_blank) const {
  double unchecked = 0;
  for (const PlacedPicture& picture : contents_.pictures) unchecked += picture.share;
  double damaged = 0;
  for (const PlacedPicture& picture : contents_.pictures) {
    if (!is_blank && damaged + unchecked < kMostDamagedShare) return;
    unchecked -= picture.share;
    pdfium::Object* object = contents_.drawn[picture.drawn].object;
    if (pdfium::Owned<pdfium::Bitmap>(api().decode_image(object), api().close_bitmap)) continue;
    damaged += picture.share;
    if (is_blank || damaged >= kMostDamagedShare) {
      fail(": the page's picture is damaged.\n  Copy or export the PDF again.");
    }
  }
}

// Such as when the pictures are tints.
bool OpenPage::shows_nothing_unread(std::span<const uint32_t> pixels) const {
  const PageSize& size = parsed_.size;
  const pdfium::Matrix to_pixels{.a = static_cast<float>(size.width) / contents_.area.width(),
                                 .d = static_cast<float>(size.height) / contents_.area.height()};
  return std::ranges::all_of(parsed_.typed.unread, [&](const Area& unread) {
    const Area area = transformed(unread.within(contents_.area), to_pixels).grown(-1);
    if (!unread.meets(contents_.area) || area.is_empty()) return true;
    const auto left = static_cast<size_t>(area.left);
    const auto top = static_cast<size_t>(area.top);
    const uint32_t first = pixels[top * size.width + left];
    for (size_t y = top; y < static_cast<size_t>(area.bottom); ++y) {
      const auto row = pixels.subspan(y * size.width + left, static_cast<size_t>(area.width()));
      if (std::ranges::count(row, first) != std::ssize(row)) return false;
    }
    return true;
  });
}

}  // namespace ocrc::sdk
