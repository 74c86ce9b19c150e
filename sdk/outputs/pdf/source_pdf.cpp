#include "sdk/outputs/pdf/source_pdf.h"

#include <algorithm>
#include <qpdf/InputSource.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace ocrc::sdk {
namespace {

class SpooledInput : public InputSource {
 public:
  SpooledInput(const Spool& spool, Extent extent) : spool_(spool), extent_(extent) {}

  const std::string& getName() const override { return name_; }
  qpdf_offset_t tell() override { return position_; }
  void rewind() override { position_ = 0; }
  void unreadCh(char /*last*/) override { position_ = std::max<qpdf_offset_t>(0, position_ - 1); }

  void seek(qpdf_offset_t offset, int whence) override {
    if (whence == SEEK_CUR) offset += position_;
    if (whence == SEEK_END) offset += size();
    if (offset < 0) throw std::runtime_error("a seek before the start");
    position_ = offset;
  }

  size_t read(char* buffer, size_t length) override {
    last_offset = std::min(position_, size());
    length = std::min<size_t>(length, size() - last_offset);
    spool_.read({extent_.offset + last_offset, length}).copy(buffer, length);
    position_ += static_cast<qpdf_offset_t>(length);
    return length;
  }

  qpdf_offset_t findAndSkipNextEOL() override {
    const auto skip_until = [&](bool line_end) {
      for (char c = 0; read(&c, 1) == 1;) {
        if ((c == '\r' || c == '\n') == line_end) return --position_;
      }
      return size();
    };
    const qpdf_offset_t found = skip_until(true);
    skip_until(false);
    return found;
  }

 private:
  qpdf_offset_t size() const { return static_cast<qpdf_offset_t>(extent_.size); }

  const Spool& spool_;
  const Extent extent_;
  const std::string name_ = "input";
  qpdf_offset_t position_ = 0;
};

bool shows_text(QPDFPageObjectHelper page) {
  struct Finder : QPDFObjectHandle::ParserCallbacks {
    bool found = false;
    void handleObject(QPDFObjectHandle object) override {
      for (const char* name : {"Tj", "TJ", "'", "\""}) {
        found = found || (object.isOperator() && object.getOperatorValue() == name);
      }
      if (found) terminateParsing();
    }
    void handleEOF() override {}
  } finder;
  page.parseContents(&finder);
  page.forEachFormXObject(true, [&](QPDFObjectHandle& form, QPDFObjectHandle&, const std::string&) {
    if (!finder.found) QPDFPageObjectHelper(form).parseContents(&finder);
  });
  return finder.found;
}

}  // namespace

SourcePdf::SourcePdf(std::string_view content, Spool& spool) : source_(std::make_unique<QPDF>()) {
  const auto input = std::make_shared<SpooledInput>(spool, spool.write(content));
  try {
    source_->setSuppressWarnings(true);
    source_->processInputSource(input);
    source_->pushInheritedAttributesToPage();
    // Layers and forms decide how a page looks, and do not come with its copy.
    const QPDFObjectHandle catalog = source_->getRoot();
    if (catalog.hasKey("/OCProperties") || catalog.hasKey("/AcroForm")) source_.reset();
  } catch (const std::runtime_error&) {
    source_.reset();
  }
}

std::optional<QPDFObjectHandle> SourcePdf::copy_scanned_page(int number, QPDF& pdf) {
  if (!source_) return std::nullopt;
  try {
    const QPDFObjectHandle page = source_->getAllPages().at(number - 1);
    // After a repair, qpdf may not see the pages that were rendered.
    if (shows_text(page) || source_->anyWarnings()) return std::nullopt;
    return QPDFPageObjectHelper(pdf.copyForeignObject(page)).shallowCopyPage().getObjectHandle();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace ocrc::sdk
