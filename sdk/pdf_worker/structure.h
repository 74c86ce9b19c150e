// What PDFium's interface does not tell of a file, from its objects, through qpdf. Of a file or a
// page that qpdf cannot make out, it gives the defaults.
#pragma once

#include <memory>
#include <string>

#include "sdk/inputs/pdf_messages.h"

class QPDF;

namespace ocrc::sdk {

struct StoredScan {
  ScanFacts facts;
  bool is_stencil = false;  // it paints in the current colour
  std::string stream;
};

class Structure {
 public:
  // The descriptor must outlive it. `page_count` is PDFium's, which it must agree with.
  Structure(int file, uint64_t size, int page_count);
  Structure(const Structure&) = delete;
  Structure& operator=(const Structure&) = delete;
  ~Structure();

  bool has_layers() const { return has_layers_; }
  float user_unit(int page) const;
  // Of a page that draws only one picture. Its encoding is kNone if ocrc cannot decode it.
  StoredScan only_picture(int page) const;

 private:
  std::unique_ptr<QPDF> pdf_;
  bool has_layers_ = true;
};

}  // namespace ocrc::sdk
