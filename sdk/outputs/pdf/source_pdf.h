// A PDF that was read. Its scanned pages are copied as they are, since any new encoding of them
// would be larger or worse.
#pragma once

#include <memory>
#include <optional>
#include <qpdf/QPDF.hh>
#include <string_view>

#include "sdk/outputs/pdf/spool.h"

namespace ocrc::sdk {

class SourcePdf {
 public:
  // Keeps the content in the spool, and not in memory.
  SourcePdf(std::string_view content, Spool& spool);

  // A copy, owned by `pdf` but valid only as long as this object. Nothing for a page that is
  // damaged, or has text of its own, which a search would then find twice.
  std::optional<QPDFObjectHandle> copy_scanned_page(int number, QPDF& pdf);

 private:
  std::unique_ptr<QPDF> source_;  // null if no page can be copied
};

}  // namespace ocrc::sdk
