// The page that a worker has at hand.
#pragma once

#include <span>

#include "sdk/pdf_worker/document.h"

namespace ocrc::sdk {

class OpenPage {
 public:
  OpenPage(Document& document, const PdfRequest& request);

  ParsedPage& parsed() { return parsed_; }
  // Into memory of four bytes a pixel. Rows of grey are padded to a multiple of four bytes.
  PdfPixels draw(std::span<uint32_t> pixels) const;

 private:
  void measure(double wanted_dpi);
  void find_scan(int index);
  void check_pictures_decode(bool is_blank) const;
  bool shows_nothing_unread(std::span<const uint32_t> pixels) const;

  Document& document_;
  const bool reads_text_;
  PageContents contents_;
  std::vector<bool> needs_drawing_;  // for each object
  bool is_at_own_resolution_ = false;
  ParsedPage parsed_;
};

}  // namespace ocrc::sdk
