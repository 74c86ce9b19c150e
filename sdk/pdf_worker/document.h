// The file that a worker has open. Its faults are thrown with messages that lack the file's name.
#pragma once

#include <optional>
#include <set>

#include "sdk/inputs/descriptor.h"
#include "sdk/pdf_worker/contents.h"
#include "sdk/pdf_worker/structure.h"

namespace ocrc::sdk {

class Document {
 public:
  explicit Document(Descriptor file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const PdfFacts& facts() const { return facts_; }  // no pages, if it is damaged
  pdfium::Form* form() const { return form_.get(); }
  const Structure& structure();

  // These are valid until the next page is opened.
  PageContents open_page(int index);
  // Makes the open page's annotations and form fields part of its contents.
  void merge_annotations(int index, PageContents& contents);

 private:
  static int read(void* context, unsigned long offset, unsigned char* bytes, unsigned long count);
  void open();
  pdfium::Owned<pdfium::Page> load(int index);

  const Descriptor file_;
  pdfium::FileAccess access_;
  pdfium::FormCallbacks callbacks_;
  PdfFacts facts_{};
  uint64_t bytes_read_ = 0;
  bool lost_its_place_ = false;
  std::set<int> changed_pages_;
  std::optional<Structure> structure_;
  pdfium::Owned<pdfium::Document> handle_{nullptr, pdfium::api().close};
  pdfium::Owned<pdfium::Form> form_{nullptr, pdfium::api().close_form};
  pdfium::Owned<pdfium::Page> page_{nullptr, pdfium::api().close_page};
};

}  // namespace ocrc::sdk
