#include "sdk/inputs/pdf.h"

#include <allheaders.h>

#include <algorithm>
#include <cmath>

#include "sdk/inputs/limits.h"
#include "sdk/inputs/pdf_resolution.h"
#include "sdk/inputs/pdfium.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;

template <typename Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

// Viewers look this far for the marks at a PDF's start and end.
constexpr uint64_t kMarkWithin = 1024;
// PDFium keeps all that it reads until the document is closed.
constexpr uint64_t kReopenAfterBytes = 16 << 20;

bool has_end_mark(const InputFile& file) {
  std::string tail(std::min(kMarkWithin, file.size()), '\0');
  return file.read(file.size() - tail.size(), tail) && tail.find("%%EOF") != std::string::npos;
}

[[noreturn]] void fail_to_open(const InputFile& file, pdfium::LoadError error) {
  if (error == pdfium::LoadError::kPassword) {
    fail(
        "{}: the PDF is encrypted, and needs a password.\n"
        "  Decrypt it first: qpdf --decrypt --password=PASSWORD FILE - | ocrc read -",
        file.label());
  }
  if (error == pdfium::LoadError::kSecurity) {
    fail(
        "{}: the PDF is encrypted in a way that ocrc cannot open.\n"
        "  Save a copy without protection, from a program that can.",
        file.label());
  }
  if (!has_end_mark(file)) fail("{}: the PDF is cut short.\n  Copy it again.", file.label());
  fail("{}: the PDF is damaged or has no pages.\n  Copy or export it again.", file.label());
}

bool is_all_white(Pix* pix) {
  const std::span pixels(pixGetData(pix), size_t{1} * pixGetWpl(pix) * pixGetHeight(pix));
  return std::ranges::all_of(pixels, [](uint32_t pixel) { return pixel == UINT32_MAX; });
}

}  // namespace

// This class and the next need a turn with one copy of PDFium for as long as they are used.
class PdfFile::Document {
 public:
  explicit Document(const InputFile& file) : file_(file), access_{file.size(), read, this} {
    handle_.reset(api().open(&access_, nullptr));
    if (!handle_) fail_to_open(file, api().last_error());
    form_.reset(api().open_form(handle_.get(), &callbacks_));
    bytes_read_ = 0;
  }
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  pdfium::Document* get() const { return handle_.get(); }
  pdfium::Form* form() const { return form_.get(); }
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  static int read(void* context, unsigned long offset, unsigned char* bytes, unsigned long count) {
    auto& self = *static_cast<Document*>(context);
    self.bytes_read_ += count;
    return self.file_.read(offset, {reinterpret_cast<char*>(bytes), count}) ? 1 : 0;
  }

  const InputFile& file_;
  uint64_t bytes_read_ = 0;
  pdfium::FileAccess access_;
  pdfium::FormCallbacks callbacks_;
  Owned<pdfium::Document> handle_{nullptr, api().close};
  Owned<pdfium::Form> form_{nullptr, api().close_form};
};

class PdfFile::Page {
 public:
  Page(const Document& document, int index, const std::string& name, std::optional<double> dpi)
      : name_(name),
        form_(document.form()),
        handle_(api().open_page(document.get(), index), api().close_page) {
    if (!handle_) fail("{}: the page is damaged.\n  Copy or export the PDF again.", name);
    contents_ = contents_of(handle_.get());
    for (const PlacedPicture& picture : contents_.pictures) {
      check_pixel_limits(name, picture.width, picture.height, "Cut or shrink the page's picture.");
    }
    dpi_ = dpi.value_or(std::min(suitable_dpi(contents_), highest_dpi(contents_)));
    is_reduced_ = !dpi && dpi_ < suitable_dpi(contents_);
    const double width = std::max(1.0, std::round(contents_.width * dpi_));
    const double height = std::max(1.0, std::round(contents_.height * dpi_));
    check_pixel_limits(name, width, height, "Give a lower --dpi.");
    width_ = static_cast<int>(width);
    height_ = static_cast<int>(height);
  }

  uint64_t pixel_count() const { return uint64_t{1} * width_ * height_; }

  RenderedPage render() const {
    if (is_reduced_) note("{} is read at {:.0f} dpi, to fit the pixel limit", name_, dpi_);
    PixPointer pix = own(pixCreateNoInit(width_, height_, 32));
    pixSetAll(pix.get());
    draw(pix.get());
    if (is_all_white(pix.get())) check_pictures_decode();
    return {std::move(pix), {width_ / contents_.width, height_ / contents_.height}};
  }

 private:
  // In bytes: red, green, blue and one unused.
  void draw(Pix* pix) const {
    const Owned<pdfium::Bitmap> bitmap(
        api().wrap_pixels(width_, height_, pdfium::kFourBytesAPixel, pixGetData(pix), 4 * width_),
        api().close_bitmap);
    if (!bitmap) throw std::bad_alloc();

    // PDFium rounds a picture's edges outwards. Without this margin, the least error in a page's
    // size would stretch its scan by a pixel.
    constexpr float kMargin = 0.05F;
    const auto width = static_cast<float>(width_);
    const auto height = static_cast<float>(height_);
    const pdfium::Matrix to_pixels{.a = (width - 2 * kMargin) / api().page_width(handle_.get()),
                                   .d = (height - 2 * kMargin) / api().page_height(handle_.get()),
                                   .e = kMargin,
                                   .f = kMargin};
    const pdfium::Rectangle whole{0, 0, width, height};
    // A scan that lies between pixels is still stretched by one, and smoothing would blur it all.
    const int flags = pdfium::kDrawAnnotations | pdfium::kRedFirst |
                      (is_at_own_resolution() ? pdfium::kNearestPixel : 0);

    api().add_to_form(handle_.get(), form_);
    api().draw_page(bitmap.get(), handle_.get(), &to_pixels, &whole, flags);
    api().draw_fields(form_, bitmap.get(), handle_.get(), 0, 0, width_, height_, 0, flags);
    api().remove_from_form(handle_.get(), form_);
  }

  bool is_at_own_resolution() const {
    return std::ranges::count(contents_.pictures, dpi_, &PlacedPicture::dpi) != 0;
  }

  // PDFium leaves out a picture that it cannot decode, and says nothing.
  void check_pictures_decode() const {
    for (const PlacedPicture& picture : contents_.pictures) {
      if (!Owned<pdfium::Bitmap>(api().decode_image(picture.object), api().close_bitmap)) {
        fail("{}: the page's picture is damaged.\n  Copy or export the PDF again.", name_);
      }
    }
  }

  const std::string& name_;
  pdfium::Form* form_;
  Owned<pdfium::Page> handle_;
  PageContents contents_;
  double dpi_;
  bool is_reduced_;
  int width_;
  int height_;
};

bool has_pdf_header(const InputFile& file) {
  return file.first_bytes(kMarkWithin).find("%PDF-") != std::string::npos;
}

PdfFile::PdfFile(InputFile file, std::optional<double> dpi) : file_(std::move(file)), dpi_(dpi) {
  const pdfium::Turn turn;
  try {
    api();
  } catch (const Error& error) {
    fail("{}: {}", file_.label(), error.what());
  }
  auto opened = std::make_unique<Document>(file_);
  page_count_ = api().page_count(opened->get());
  if (page_count_ < 1) fail_to_open(file_, {});
  if (api().index_is_intact(opened->get()) == 0 && !has_end_mark(file_)) {
    damage_ =
        std::format("{}: the PDF is cut short, so its pages may be incomplete.\n  Copy it again.",
                    file_.label());
  }
  documents_[turn.copy()] = std::move(opened);
}

PdfFile::~PdfFile() {
  for (size_t copy = 0; copy < documents_.size(); ++copy) {
    if (!documents_[copy]) continue;
    const pdfium::Turn turn(copy);
    documents_[copy].reset();
  }
}

uint64_t PdfFile::pixel_count(int page, const std::string& name) {
  const pdfium::Turn turn;
  return Page(document(turn), page, name, dpi_).pixel_count();
}

PdfFile::RenderedPage PdfFile::render(int page, const std::string& name, const Reserve& reserve) {
  RenderedPage rendered = [&] {
    const pdfium::Turn turn;
    const Page parsed(document(turn), page, name, dpi_);
    reserve(parsed.pixel_count());
    return parsed.render();
  }();
  pixEndianByteSwap(rendered.pix.get());
  return rendered;
}

PdfFile::Document& PdfFile::document(const pdfium::Turn& turn) {
  std::unique_ptr<Document>& own = documents_[turn.copy()];
  if (!own || own->bytes_read() > kReopenAfterBytes) own = std::make_unique<Document>(file_);
  return *own;
}

}  // namespace ocrc::sdk
