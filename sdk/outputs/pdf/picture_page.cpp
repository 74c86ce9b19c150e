#include "sdk/outputs/pdf/picture_page.h"

#include <qpdf/QUtil.hh>

#include "sdk/inputs/orientation.h"
#include "sdk/inputs/resolution.h"
#include "sdk/outputs/append.h"
#include "sdk/outputs/pdf/streams.h"
#include "sdk/outputs/png_chunks.h"

namespace ocrc::sdk {
namespace {

// For each EXIF orientation, the matrix that turns the stored picture upright in the unit square.
constexpr const char* kUpright[] = {"1 0 0 1 0 0",  "-1 0 0 1 1 0",  "-1 0 0 -1 1 1",
                                    "1 0 0 -1 0 1", "0 -1 -1 0 1 1", "0 -1 1 0 0 1",
                                    "0 1 1 0 0 0",  "0 1 -1 0 1 0"};

Resolution credible_resolution(const Page& page) {
  constexpr double kScreenDpi = 96;
  constexpr double kLetterWidthInches = 8.5;
  constexpr double kWidestPaperInches = 12;
  const double short_side = std::min(page.width, page.height);
  // Cameras and editors write 72 or 96 dpi whatever the picture.
  if (page.dpi && (page.from_pdf || page.dpi->x > kScreenDpi + 1 ||
                   short_side <= kWidestPaperInches * page.dpi->x)) {
    return *page.dpi;
  }
  const double dpi = std::max(kScreenDpi, short_side / kLetterWidthInches);
  return {dpi, dpi};
}

std::pair<double, double> size_in_points(const Page& page) {
  constexpr double kMinSide = 3, kMaxSide = 14400;  // what readers accept
  const Resolution dpi = credible_resolution(page);
  const double width = kPointsPerInch * page.width / dpi.x;
  const double height = kPointsPerInch * page.height / dpi.y;
  const double scale = std::min(std::max(1.0, kMinSide / std::min(width, height)),
                                kMaxSide / std::max(width, height));
  return {scale * width, scale * height};
}

std::string jpeg_entries(int channels) {
  const char* colours = channels == 1   ? "/DeviceGray"
                        : channels == 3 ? "/DeviceRGB"
                                        : "/DeviceCMYK /Decode[1 0 1 0 1 0 1 0]";
  return std::format("/Filter/DCTDecode /BitsPerComponent 8 /ColorSpace{}", colours);
}

std::string png_entries(const PngChunks& png, uint32_t width) {
  std::string colours = png.colour ? "/DeviceRGB" : "/DeviceGray";
  if (png.indexed) {
    colours = std::format("[/Indexed/DeviceRGB {}<{}>]", png.palette.size() / 3 - 1,
                          QUtil::hex_encode(std::string(png.palette)));
  }
  return std::format(
      "/Filter/FlateDecode /BitsPerComponent {0} /ColorSpace{1} "
      "/DecodeParms<</Predictor 15 /BitsPerComponent {0} /Colors {2} /Columns {3}>>",
      png.bits, colours, png.colour && !png.indexed ? 3 : 1, width);
}

}  // namespace

PicturePage::PicturePage(const Page& page, Spool& spool) : turn_(page.turn) {
  std::tie(width_, height_) = size_in_points(page);
  std::optional<StoredPicture> scan = page.scan ? page.scan() : std::nullopt;
  StoredPicture picture = scan ? std::move(*scan) : page.picture();
  orientation_ = picture.orientation;
  if (picture.width == 0) {
    picture.width = swaps_axes(orientation_) ? page.height : page.width;
    picture.height = swaps_axes(orientation_) ? page.width : page.height;
  }
  switch (picture.encoding) {
    case Encoding::kJpeg:
      image_entries_ = jpeg_entries(picture.channels);
      break;
    case Encoding::kJpeg2000:
      image_entries_ = "/Filter/JPXDecode";  // the data says the rest
      break;
    case Encoding::kFax:
      image_entries_ = std::format(
          "/Filter/CCITTFaxDecode /BitsPerComponent 1 /ColorSpace/DeviceGray "
          "/DecodeParms<</K -1 /Columns {} /Rows {} /BlackIs1 {}>>",
          picture.width, picture.height, picture.inverted);
      break;
    case Encoding::kPng: {
      const PngChunks png(picture.bytes);
      std::string rows;
      for (const std::string_view part : png.data) rows += part;
      image_entries_ = png_entries(png, picture.width);
      picture.bytes = std::move(rows);
    }
  }
  image_ = spool.write(picture.bytes);
  append(image_entries_, " /Type/XObject /Subtype/Image /Width {} /Height {}", picture.width,
         picture.height);
}

QPDFObjectHandle PicturePage::make(QPDF& pdf, const Spool& spool) const {
  const QPDFObjectHandle image = spooled_stream(pdf, spool, image_, image_entries_);
  const QPDFObjectHandle contents =
      pdf.newStream(std::format("q {:.3f} 0 0 {:.3f} 0 0 cm {} cm /Picture Do Q\n", width_, height_,
                                kUpright[orientation_ - 1]));
  return pdf.makeIndirectObject(QPDFObjectHandle::parse(
      &pdf,
      std::format("<</Type/Page /MediaBox[0 0 {:.3f} {:.3f}] /Rotate {} /Contents {} "
                  "/Resources<</XObject<</Picture {}>>>>>>",
                  width_, height_, (360 - turn_) % 360, contents.unparse(), image.unparse())));
}

}  // namespace ocrc::sdk
