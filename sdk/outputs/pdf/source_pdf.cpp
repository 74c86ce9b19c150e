#include "sdk/outputs/pdf/source_pdf.h"

#include <algorithm>
#include <mutex>
#include <qpdf/InputSource.hh>
#include <qpdf/Pl_Flate.hh>
#include <qpdf/global.hh>

#include "sdk/outputs/pdf/added_text.h"
#include "sdk/outputs/pdf/blank_font.h"
#include "sdk/outputs/pdf/page_tree.h"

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
    const auto end = last_offset + static_cast<qpdf_offset_t>(length);
    if (last_offset < buffer_at_ || end > buffer_at_ + std::ssize(buffer_)) {
      constexpr size_t kAtLeast = 4096;  // qpdf asks for a few bytes at a time
      buffer_at_ = last_offset;
      buffer_ = spool_.read({extent_.offset + buffer_at_,
                             std::min<size_t>(std::max(length, kAtLeast), size() - buffer_at_)});
    }
    buffer_.copy(buffer, length, last_offset - buffer_at_);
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
  qpdf_offset_t buffer_at_ = 0;
  std::string buffer_;
};

// Signatures of people are in fields. Those that certify a file, or grant rights, are in /Perms.
bool has_signature(const Object& catalog, const Objects& pages) {
  Objects fields = items(at(catalog, "/AcroForm", "/Fields"));
  QPDFObjGen::set seen;
  for (const Object& page : pages) {
    if (!seen.add(at(page, "/Annots").getObjGen())) continue;
    for (const Object& annotation : items(at(page, "/Annots"))) fields.push_back(annotation);
  }
  return !entries(at(catalog, "/Perms")).empty() ||
         std::ranges::any_of(descendants(fields, "/Kids"), [](const Object& field) {
           return at(field, "/V", "/ByteRange").isArray();
         });
}

std::string unused_font_prefix(const Objects& pages) {
  for (std::string prefix = kFontPrefix;; prefix += 'x') {
    const auto uses_it = [&](const Object& page) {
      const Object fonts = at(inherited(page, "/Resources"), "/Font");
      for (char32_t plane = 0; plane < kPlanes; ++plane) {
        if (!at(fonts, font_name(prefix, plane)).isNull()) return true;
      }
      return false;
    };
    if (std::ranges::none_of(pages, uses_it)) return prefix;
  }
}

}  // namespace

SourcePdf::SourcePdf(std::string_view content, size_t page_count, Spool& spool)
    : bytes(spool.write(content)) {
  try {
    const auto [pdf, objects] = open(spool);
    const Object catalog = pdf->getRoot();
    // A repair may have dropped a page, and so moved the others.
    if (objects.size() < page_count && pdf->everCalledGetAllPages()) return;
    font_prefix = unused_font_prefix(objects);
    tagged = at(catalog, "/StructTreeRoot").isDictionary();
    encrypted = pdf->isEncrypted();
    is_signed = has_signature(catalog, objects);
    xfa_form = !at(catalog, "/AcroForm", "/XFA").isNull();
    for (const Object& page : objects)
      pages.push_back({displayed_to_page(page), layer_digest(page)});
  } catch (const std::runtime_error&) {
    pages.clear();
  }
}

OpenPdf SourcePdf::open(const Spool& spool) const {
  static std::once_flag once;
  std::call_once(once, [] {
    Pl_Flate::memory_limit(256 << 20);  // qpdf holds each stream of objects in memory, whole
    // Or it would drop the long arrays of a damaged file.
    qpdf::global::limits::parser_max_container_size_damaged(UINT32_MAX);
  });
  auto pdf = std::make_unique<QPDF>();
  pdf->setSuppressWarnings(true);
  pdf->processInputSource(std::make_shared<SpooledInput>(spool, bytes));
  Objects objects = pages_of(*pdf);
  return {std::move(pdf), std::move(objects)};
}

}  // namespace ocrc::sdk
