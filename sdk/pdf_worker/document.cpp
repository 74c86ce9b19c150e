#include "sdk/pdf_worker/document.h"

#include <sys/stat.h>

#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;

// PDFium keeps all that it reads until the document is closed.
constexpr uint64_t kReopenAfterBytes = 16 << 20;

uint64_t size_of(const Descriptor& file) {
  struct stat facts{};
  return fstat(file.get(), &facts) == 0 ? facts.st_size : 0;
}

void refuse_if_encrypted(pdfium::LoadError error) {
  if (error == pdfium::LoadError::kPassword) {
    fail(
        ": the PDF is encrypted, and needs a password.\n"
        "  Decrypt it first: qpdf --decrypt --password=PASSWORD FILE - | ocrc read -");
  }
  if (error == pdfium::LoadError::kSecurity) {
    fail(
        ": the PDF is encrypted in a way that ocrc cannot open.\n"
        "  Save a copy without protection, from a program that can.");
  }
}

// Flattening goes by the flag "hidden" alone. Returns whether any is left that may show text.
bool hide_unshown_annotations(pdfium::Page* page) {
  bool any_is_shown = false;
  for (int i = 0, count = api().annotation_count(page); i < count; ++i) {
    const pdfium::Owned<pdfium::Annotation> annotation(api().open_annotation(page, i),
                                                       api().close_annotation);
    if (!annotation) continue;
    const pdfium::AnnotationType type = api().annotation_type(annotation.get());
    const int flags = api().annotation_flags(annotation.get());
    if ((flags & (pdfium::kAnnotationIsHidden | pdfium::kAnnotationIsNotForViewing)) != 0) {
      api().set_annotation_flags(annotation.get(), flags | pdfium::kAnnotationIsHidden);
    } else if (type != pdfium::AnnotationType::kLink && type != pdfium::AnnotationType::kPopup) {
      any_is_shown = true;
    }
  }
  return any_is_shown;
}

}  // namespace

Document::Document(Descriptor file) : file_(std::move(file)), access_{size_of(file_), read, this} {
  open();
  if (!handle_) {
    refuse_if_encrypted(api().last_error());
    return;
  }
  facts_ = {api().page_count(handle_.get()), api().index_is_intact(handle_.get()) != 0};
}

int Document::read(void* context, unsigned long offset, unsigned char* bytes, unsigned long count) {
  auto& self = *static_cast<Document*>(context);
  self.bytes_read_ += count;
  return read_at(self.file_.get(), offset, {reinterpret_cast<char*>(bytes), count}) ? 1 : 0;
}

void Document::open() {
  page_.reset();
  form_.reset();
  handle_.reset();
  handle_.reset(api().open(&access_, nullptr));
  if (handle_) form_.reset(api().open_form(handle_.get(), &callbacks_));
  bytes_read_ = 0;
  changed_pages_.clear();
}

const Structure& Document::structure() {
  if (!structure_) structure_.emplace(file_.get(), access_.size, facts_.page_count);
  return *structure_;
}

pdfium::Owned<pdfium::Page> Document::load(int index) {
  pdfium::Owned<pdfium::Page> page(api().open_page(handle_.get(), index), api().close_page);
  // After a missing page that lies behind it, PDFium miscounts the pages that lie ahead.
  lost_its_place_ = !page;
  if (!page) fail(": the page is damaged.\n  Copy or export the PDF again.");
  return page;
}

PageContents Document::open_page(int index) {
  if (bytes_read_ > kReopenAfterBytes || changed_pages_.contains(index) || lost_its_place_) open();
  // The last page closes only now, or PDFium would load their fonts again.
  page_ = load(index);
  return contents_of(page_.get(), structure().user_unit(index), structure().has_layers());
}

// PDFium flattens a page by adding one form to its contents. It may lose what the page inherits, so
// only that form is taken, and added to the page as it was parsed before.
void Document::merge_annotations(int index, PageContents& contents) {
  pdfium::Page* page = page_.get();
  if (!hide_unshown_annotations(page)) return;
  changed_pages_.insert(index);
  api().add_to_form(page, form());  // gives each field an appearance
  api().remove_from_form(page, form());
  pdfium::Rectangle box{};
  api().page_box(page, &box);
  api().set_media_box(page, box.left, box.bottom, box.right, box.top);
  if (api().flatten(page, 0) != pdfium::kWasFlattened) return;
  const pdfium::Owned<pdfium::Page> flat = load(index);
  pdfium::Object* added = api().object(flat.get(), api().object_count(flat.get()) - 1);
  if (api().type(added) != pdfium::ObjectType::kForm || api().take_object(flat.get(), added) == 0)
    return;
  api().add_object(page, added);
  contents = contents_of(page, contents.unit, structure().has_layers());
}

}  // namespace ocrc::sdk
