// A searchable PDF: each page's picture, under invisible text.
#include <format>
#include <map>
#include <mutex>
#include <qpdf/Pl_Function.hh>
#include <qpdf/QPDFPageObjectHelper.hh>
#include <qpdf/QPDFWriter.hh>

#include "sdk/outputs/pdf/module.h"
#include "sdk/outputs/pdf/picture_page.h"
#include "sdk/outputs/pdf/source_pdf.h"
#include "sdk/outputs/pdf/streams.h"
#include "sdk/outputs/pdf/text_layer.h"

namespace ocrc::sdk {
namespace {

// From the pixels of the page as it is displayed, counted from the bottom left, to its own space.
QPDFMatrix pixels_to_page(QPDFPageObjectHelper page, uint32_t width, uint32_t height) {
  const auto media = page.getMediaBox().getArrayAsRectangle();
  const auto crop = page.getCropBox().getArrayAsRectangle();
  const double left = std::max(media.llx, crop.llx);
  const double bottom = std::max(media.lly, crop.lly);
  const QPDFObjectHandle rotation = page.getAttribute("/Rotate", false);
  const int degrees = rotation.isInteger() ? rotation.getIntValueAsInt() : 0;

  QPDFMatrix matrix;
  matrix.translate(left, bottom);
  matrix.scale(std::min(media.urx, crop.urx) - left, std::min(media.ury, crop.ury) - bottom);
  matrix.translate(0.5, 0.5);
  matrix.rotatex90((degrees % 360 + 360) % 360);
  matrix.translate(-0.5, -0.5);
  matrix.scale(1.0 / width, 1.0 / height);
  return matrix;
}

// The entry, made if absent, and no longer shared with any other page.
QPDFObjectHandle own_dictionary(QPDFObjectHandle parent, const std::string& key) {
  QPDFObjectHandle entry = parent.getKey(key);
  return parent.replaceKeyAndGetNew(
      key, entry.isDictionary() ? entry.shallowCopy() : QPDFObjectHandle::newDictionary());
}

class PdfWriter : public Writer {
 public:
  explicit PdfWriter(Sink sink) : sink_(std::move(sink)) {
    pdf_.emptyPDF();
    pdf_.setSuppressWarnings(true);
  }

  // Gives the page's index in `rendered_`.
  std::string render(const Page& page) override {
    UsedBlocks used;
    const Extent text = spool_.write(deflated(text_layer(page, used)));

    std::unique_lock lock(mutex_);
    std::optional<QPDFObjectHandle> object = copy_scanned_page(page);
    if (!object) {
      lock.unlock();
      const PicturePage picture(page, spool_);
      lock.lock();
      object = picture.make(pdf_, spool_);
    }
    add_text(*object, text, page);
    // Besides being easier to read: PDFium gives the words of upside-down lines in reverse.
    if (page.turn != 0) object->rotatePage(360 - static_cast<int>(page.turn), true);
    used_ |= used;
    rendered_.push_back(*object);
    return std::to_string(rendered_.size() - 1);
  }

  void add(std::string_view rendered, int /*place*/) override {
    const std::lock_guard lock(mutex_);
    pdf_.addPage(rendered_.at(std::stoul(std::string(rendered))), false);
  }

  void finish() override {
    const QPDFObjectHandle fonts = make_blank_fonts(pdf_, used_);
    for (const QPDFObjectHandle& page : rendered_) {
      const QPDFObjectHandle resources = own_dictionary(page, "/Resources");
      QPDFObjectHandle page_fonts = own_dictionary(resources, "/Font");
      for (const auto& [name, font] : fonts.getDictAsMap()) page_fonts.replaceKey(name, font);
    }
    pdf_.getTrailer().replaceKey(
        "/Info",
        pdf_.makeIndirectObject(QPDFObjectHandle::parse("<</Producer(ocrc " OCRC_VERSION ")>>")));
    write();
  }

 private:
  std::optional<QPDFObjectHandle> copy_scanned_page(const Page& page) {
    if (!page.from_pdf) return std::nullopt;
    const std::pair key(page.file, page.file_number);
    if (!sources_.contains(key)) sources_.try_emplace(key, page.pdf_content(), spool_);
    return sources_.at(key).copy_scanned_page(page.number, pdf_);
  }

  void add_text(QPDFPageObjectHelper object, Extent text, const Page& page) {
    const QPDFMatrix m = pixels_to_page(object, page.width, page.height);
    object.addPageContents(pdf_.newStream("q\n"), true);
    object.addPageContents(
        pdf_.newStream(std::format("\nQ {:.7f} {:.7f} {:.7f} {:.7f} {:.3f} {:.3f} cm\n", m.a, m.b,
                                   m.c, m.d, m.e, m.f)),
        false);
    object.addPageContents(spooled_stream(pdf_, spool_, text, "/Filter/FlateDecode"), false);
  }

  void write() {
    // qpdf writes a few bytes at a time, and the sink flushes at each call.
    constexpr size_t kBufferSize = 1 << 16;
    std::string buffer;
    Pl_Function output("output", nullptr, [&](const unsigned char* bytes, size_t size) {
      buffer.append(reinterpret_cast<const char*>(bytes), size);
      if (buffer.size() >= kBufferSize) sink_(std::exchange(buffer, {}));
    });
    QPDFWriter writer(pdf_);
    writer.setOutputPipeline(&output);
    writer.setStreamDataMode(qpdf_s_preserve);
    writer.setMinimumPDFVersion("1.7");  // whatever a copied page may use
    writer.setDeterministicID(true);
    writer.write();
    sink_(buffer);
  }

  const Sink sink_;
  Spool spool_;
  std::mutex mutex_;  // for all that follows
  std::map<std::pair<std::string, size_t>, SourcePdf> sources_;
  QPDF pdf_;
  std::vector<QPDFObjectHandle> rendered_;
  UsedBlocks used_;
};

}  // namespace
}  // namespace ocrc::sdk

ocrc::sdk::Writer* ocrc_new_pdf_writer(const ocrc::sdk::Sink& sink) {
  return new ocrc::sdk::PdfWriter(sink);
}
