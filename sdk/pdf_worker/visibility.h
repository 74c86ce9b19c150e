// Which of a page's text a viewer shows. PDFium does not say, so where there is reason for doubt
// the place is drawn with the text and without it. Text that is meant to be hidden, as over a scan,
// and text that a picture covers count as shown.
#pragma once

#include <optional>
#include <unordered_map>

#include "sdk/pdf_worker/contents.h"

namespace ocrc::sdk {

class Visibility {
 public:
  Visibility(const PageContents& page, pdfium::Text* characters);

  // Whether the glyph with this centre is shown, of the text object with this index.
  bool shows(size_t drawn, ocrc_point centre);

 private:
  void study(size_t index);
  bool is_unseen(const Drawn& text, const Area& area);
  bool is_in_hidden_layer(const Drawn& text);
  bool is_under_picture(size_t index) const;

  const PageContents& page_;
  pdfium::Text* characters_;
  std::optional<std::vector<const Drawn*>> repeats_;  // text that PDFium gives only once
  std::vector<size_t> boxes_;                         // opaque, and large enough to cover a glyph
  std::unordered_map<const void*, int> unseen_in_layer_;  // or -1 once one has been seen
  std::unordered_map<size_t, std::vector<Area>> unseen_;  // of each object
  size_t current_ = SIZE_MAX;
  std::vector<Area>* unseen_of_current_ = nullptr;
};

}  // namespace ocrc::sdk
