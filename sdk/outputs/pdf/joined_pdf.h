// A new PDF, made of pages of pictures and of whole PDF files. Each file keeps its links,
// bookmarks, labels, attachments, fields, layers and tags.
#pragma once

#include <optional>

#include "sdk/outputs/pdf/object_copier.h"
#include "sdk/outputs/pdf/renaming.h"

namespace ocrc::sdk {

class JoinedPdf {
 public:
  explicit JoinedPdf(Spool& spool);

  QPDF& pdf() { return pdf_; }
  // One that was made in pdf().
  void add_page(const Object& page);
  // The source is of no more use afterwards. `shared` pairs objects of it with those of pdf() that
  // take their place.
  void add_file(QPDF& source, const Objects& pages,
                const std::vector<std::pair<Object, Object>>& shared);
  void finish();

  const PDFVersion& version() const { return version_; }
  // Some input kept to a standard such as PDF/A, and the whole does not.
  bool loses_standard() const { return any_standard_ && !(same_standard_ && same_colours_); }

 private:
  // These hold for a whole file, and so are kept only if all its parts agree.
  struct Promises {
    std::string standard;
    std::string colours;
  };

  void note_part(const Promises& promises, bool tagged);
  void add_labels(const NumberTree& labels);
  void add_names(const Object& catalog, ObjectCopier& copier);
  void add_form(const Object& form, ObjectCopier& copier);
  void add_layers(const Object& layers, ObjectCopier& copier);
  void add_tags(const Object& structure, ObjectCopier& copier);
  void add_renamed(const std::string& kind, const Object& from, Object to, ObjectCopier& copier);

  Spool& spool_;
  QPDF pdf_;
  Object catalog_;
  Object outlines_;
  Object structure_;
  Renaming renaming_;
  PDFVersion version_{1, 4};
  Objects pages_;
  Objects bookmarks_;
  std::map<std::string, NameTree> names_;  // by kind
  NameTree tag_names_;
  NumberTree tag_parents_;
  NumberTree labels_;
  bool any_file_ = false;
  bool any_labels_ = false;
  bool numbering_plainly_ = false;
  bool all_tagged_ = true;
  std::optional<Promises> first_promises_;
  bool any_standard_ = false;
  bool same_standard_ = true;
  bool same_colours_ = true;
};

}  // namespace ocrc::sdk
