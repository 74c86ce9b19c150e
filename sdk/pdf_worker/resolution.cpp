#include "sdk/pdf_worker/resolution.h"

#include <ocrc.h>

#include <algorithm>
#include <cmath>

namespace ocrc::sdk {
namespace {

constexpr double kDrawingDpi = 200;
// A scan in layers keeps its text in a mask, whose size PDFium does not tell.
constexpr double kLayeredScanDpi = 300;
// Pictures with a smaller share of the page, such as a logo, do not set its resolution.
constexpr double kNotableShare = 0.05;
// Nor does a photograph among text raise it beyond this.
constexpr double kIllustrationDpi = 600;
constexpr double kScanShare = 0.5;
constexpr double kLayeredShare = 1.5;
// A coarser picture is a tint, or the colour for a finer mask.
constexpr double kLeastScanDpi = 20;
// Many writers make a point of each pixel, so that a photographed page is over a metre wide.
// A stamp on it must not multiply its pixels.
constexpr double kMostPixelsOfEnlargedScan = 16e6;

// The finest resolution that pictures reach over this share of the page, or 0. A scan may be
// stored as many strips.
double dpi_over(const PageContents& page, double share) {
  for (const PlacedPicture& picture : page.pictures) {
    share -= picture.share;
    if (share <= 0) return picture.dpi;
  }
  return 0;
}

double dpi_for_pixels(const PageContents& page, double pixels) {
  return std::sqrt(pixels / (page.width * page.height));
}

}  // namespace

double suitable_dpi(const PageContents& page) {
  const double scan_dpi = dpi_over(page, kScanShare);
  const double own = std::min(dpi_over(page, kNotableShare), std::max(scan_dpi, kIllustrationDpi));
  if (own < kLeastScanDpi) return kDrawingDpi;

  const bool layered = dpi_over(page, kLayeredShare) > 0;
  const bool has_finer_picture = page.pictures.front().dpi > 1.01 * own;
  if (!layered && !has_finer_picture && !page.has_drawing) return own;

  double least = layered ? kLayeredScanDpi : kDrawingDpi;
  if (scan_dpi > 0) least = std::min(least, dpi_for_pixels(page, kMostPixelsOfEnlargedScan));
  return std::max(own, least);
}

double highest_dpi(const PageContents& page) {
  // Each side may be rounded up.
  return std::min(dpi_for_pixels(page, OCRC_MAX_PIXELS - OCRC_MAX_SIDE),
                  OCRC_MAX_SIDE / std::max(page.width, page.height));
}

}  // namespace ocrc::sdk
