// The text that a page of a PDF gains: chosen and compressed when the page is read, and put in the
// page when the PDF is written.
#pragma once

#include <optional>

#include "sdk/outputs/pdf/objects.h"
#include "sdk/outputs/pdf/spool.h"
#include "sdk/outputs/pdf/text_layer.h"

namespace ocrc::sdk {

// Tells one reading of a page from another. Nothing if ocrc has given this page no text.
std::optional<long long> layer_digest(const Object& page);
long long layer_digest(const Page& page);

class AddedText {
 public:
  AddedText() = default;
  // Takes the lines that were read from pixels.
  AddedText(const Page& page, const LayerSettings& settings, Spool& spool, UsedBlocks& used);

  bool is_empty() const { return beside_typed_.size == 0; }

  // Its fonts are to go in the dictionary that this gives. Nothing if there is no text to add.
  // `typed_words_stay` unless they were covered, and so have been removed as hidden.
  std::optional<Object> put_in(QPDF& pdf, Object page, const Spool& spool,
                               bool typed_words_stay) const;

 private:
  Extent whole_;
  Extent beside_typed_;  // without the words that the page shows as text
  long long digest_ = 0;
  bool from_pdf_ = false;
};

}  // namespace ocrc::sdk
