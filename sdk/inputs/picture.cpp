#include "sdk/inputs/picture.h"

#include <allheaders.h>

#include <algorithm>
#include <mutex>

#include "sdk/inputs/bmp.h"
#include "sdk/inputs/folders.h"
#include "sdk/inputs/gif.h"
#include "sdk/inputs/grey_png.h"
#include "sdk/inputs/heif.h"
#include "sdk/inputs/input_file.h"
#include "sdk/inputs/jpeg.h"
#include "sdk/inputs/limits.h"
#include "sdk/inputs/metadata.h"
#include "sdk/inputs/orientation.h"
#include "sdk/inputs/pixels.h"
#include "sdk/inputs/png.h"
#include "sdk/inputs/refused_formats.h"
#include "sdk/inputs/tiff.h"
#include "sdk/inputs/webp.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

constexpr size_t kSignatureBytes = 12;
constexpr int kHeif = -1;  // beside Leptonica's formats

void silence_leptonica() {
  static std::once_flag once;
  std::call_once(once, [] { leptSetStderrHandler([](const char* /*message*/) {}); });
}

int format_of(const InputFile& file) {
  const std::string start = file.first_bytes(kSignatureBytes);
  if (is_heif(start)) return kHeif;
  int format = IFF_UNKNOWN;
  if (start.size() == kSignatureBytes) {
    findFileFormatBuffer(reinterpret_cast<const uint8_t*>(start.data()), &format);
  }
  return format;
}

bool is_supported(int format) {
  constexpr int kFormats[] = {IFF_BMP, IFF_GIF, IFF_JFIF_JPEG, IFF_JP2,
                              IFF_PNG, IFF_PNM, IFF_WEBP,      kHeif};
  return L_FORMAT_IS_TIFF(format) || std::ranges::count(kFormats, format) != 0;
}

}  // namespace

Picture::Picture(PixPointer pix, std::optional<Resolution> dpi) : pix_(std::move(pix)), dpi_(dpi) {
  pixEndianByteSwap(pix_.get());  // from Leptonica's 32-bit words to bytes in order, in place
  const auto height = static_cast<uint32_t>(pixGetHeight(pix_.get()));
  const auto stride = static_cast<uint32_t>(4 * pixGetWpl(pix_.get()));
  image_ = {.struct_size = sizeof(image_),
            .width = static_cast<uint32_t>(pixGetWidth(pix_.get())),
            .height = height,
            .stride = stride,
            .format = pixGetDepth(pix_.get()) == 8 ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGBA8,
            .pixels = reinterpret_cast<const uint8_t*>(pixGetData(pix_.get())),
            .pixels_size = size_t{stride} * height};
}

Picture take_picture(PdfPage& page) {
  if (page.plain) return {*std::exchange(page.plain, std::nullopt), page.dpi};
  return {std::move(page.pix), page.dpi};
}

PictureFile::PictureFile(InputFile input, std::optional<double> pdf_dpi)
    : name_(input.name()), label_(input.label()) {
  if (input.size() == 0) fail("{}: it is empty.\n  Check what should have written it.", label_);
  silence_leptonica();
  format_ = format_of(input);
  if (is_supported(format_)) {
    content_ = std::move(input).take_content();
    if (L_FORMAT_IS_TIFF(format_)) directories_ = tiff_directories(content_);
    if (L_FORMAT_IS_TIFF(format_) && is_camera_raw(content_)) refuse_format(label_, kCameraRaw);
    if (format_ == kHeif) directories_ = heif_pictures(content_);
  } else if (has_pdf_header(input)) {
    pdf_ = std::make_unique<PdfFile>(std::move(input), pdf_dpi);
  } else {
    refuse_format(label_, refused_kind(input));
  }
}

std::string PictureFile::page_name(int page) const {
  return page_count() > 1 ? std::format("{}, page {}", label_, page + 1) : label_;
}

uint64_t PictureFile::pixel_count(int page) const {
  if (pdf_) return pdf_->pixel_count(page, page_name(page));
  const auto [width, height] = size_in_header(page);
  if (width < 1 || height < 1) fail_as_damaged(page);
  check_pixel_limits(page_name(page), static_cast<double>(width), static_cast<double>(height),
                     "Cut or shrink the picture.");
  return width * height;
}

Picture PictureFile::decode(int page, const Reserve& reserve) const {
  if (pdf_) {
    PdfPage drawn = pdf_->load(PdfFile::kPixels, page, page_name(page), reserve);
    return take_picture(drawn);
  }
  reserve(pixel_count(page));
  const Exif exif = read_exif(content_, format_);
  const auto dpi = stated_resolution(content_, format_, directories_[page], exif);
  if (auto plain = exif.orientation == 1 ? decode_if_plain(page) : std::nullopt) {
    return {std::move(*plain), dpi};
  }
  PixPointer pix = decode_as_stored(page);
  if (!pix) fail_as_damaged(page);
  return {turn_upright(to_opaque_8_bit(std::move(pix)), exif.orientation), dpi};
}

// What scanners write needs none of Leptonica's conversions.
std::optional<PlainPixels> PictureFile::decode_if_plain(int page) const {
  if (format_ == IFF_JFIF_JPEG) return decode_plain_jpeg(content_);
  if (format_ == IFF_PNG) return decode_grey_png(content_);
  if (L_FORMAT_IS_TIFF(format_)) return decode_plain_tiff_page(content_, directories_[page]);
  return std::nullopt;
}

std::pair<int64_t, int64_t> PictureFile::size_in_header(int page) const {
  if (L_FORMAT_IS_TIFF(format_)) return tiff_page_size(content_, directories_[page]);
  if (format_ == kHeif) return heif_size(content_, directories_[page]);
  if (format_ == IFF_BMP) return bmp_size(content_);
  if (format_ == IFF_GIF) return gif_size(content_);
  if (format_ == IFF_JFIF_JPEG) return jpeg_size(content_);
  int width = 0;
  int height = 0;
  pixReadHeaderMem(data(), content_.size(), nullptr, &width, &height, nullptr, nullptr, nullptr);
  return {width, height};
}

PixPointer PictureFile::decode_as_stored(int page) const {
  if (format_ == IFF_PNG) return decode_png(content_);
  if (format_ == kHeif) return decode_heif(content_, directories_[page]);
  if (format_ == IFF_BMP) return decode_bmp(content_);
  if (format_ == IFF_WEBP) return decode_webp(content_);
  if (format_ == IFF_GIF) return decode_gif(content_);
  if (format_ == IFF_JFIF_JPEG) return decode_jpeg(content_);
  if (L_FORMAT_IS_TIFF(format_)) return decode_tiff_page(content_, directories_[page]);
  PixPointer pix(pixReadMem(data(), content_.size()));
  if (pix && content_.starts_with("P5") && pixGetDepth(pix.get()) == 16) {
    // Leptonica takes these big-endian samples in the host's order. This swaps each one's bytes.
    pixEndianByteSwap(pix.get());
    pixEndianTwoByteSwap(pix.get());
  }
  if (pix && format_ == IFF_JP2) {
    int samples = 0;  // Leptonica decodes the alpha, but does not say that there is one
    readHeaderMemJp2k(data(), content_.size(), nullptr, nullptr, nullptr, &samples, nullptr);
    pixSetSpp(pix.get(), samples);
  }
  return pix;
}

void PictureFile::fail_as_damaged(int page) const {
  fail(
      "{}: the picture is damaged, cut short or in an unsupported encoding.\n"
      "  Copy it again, or save it as PNG.",
      page_name(page));
}

std::vector<Picture> load_pictures(const std::vector<std::filesystem::path>& paths) {
  std::vector<Picture> pictures;
  for (const std::filesystem::path& path : expand_folders(paths)) {
    const PictureFile file(path);
    for (int page = 0; page < file.page_count(); ++page) pictures.push_back(file.decode(page));
  }
  return pictures;
}

}  // namespace ocrc::sdk
