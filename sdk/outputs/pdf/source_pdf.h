// A PDF that is being read, and will be written again with text added.
#pragma once

#include <memory>
#include <optional>
#include <qpdf/QPDFMatrix.hh>
#include <string_view>

#include "sdk/outputs/pdf/objects.h"
#include "sdk/outputs/pdf/spool.h"

namespace ocrc::sdk {

struct OpenPdf {
  std::unique_ptr<QPDF> pdf;
  Objects pages;
};

// It is parsed once for these facts, and again when it is written. In between, it waits in the
// spool, and takes little memory.
struct SourcePdf {
  struct PageFacts {
    QPDFMatrix displayed_to_page;
    std::optional<long long> layer_digest;  // of the text that ocrc gave it before
  };

  SourcePdf(std::string_view content, size_t page_count, Spool& spool);
  OpenPdf open(const Spool& spool) const;

  Extent bytes;
  std::vector<PageFacts> pages;  // none if the file is too damaged to be written again
  std::string font_prefix;       // for names that none of its pages uses
  bool tagged = false;
  bool encrypted = false;
  bool is_signed = false;
  bool xfa_form = false;
};

}  // namespace ocrc::sdk
