// The PDF workers of this process, which all its threads and files share.
#pragma once

#include "sdk/inputs/pdf_process.h"

namespace ocrc::sdk {

// One worker, for one thread: if it can be, one that has `document` open. There is one for each
// core, and more only while those are held up.
class PdfLease {
 public:
  explicit PdfLease(uint64_t document);
  PdfLease(const PdfLease&) = delete;
  PdfLease& operator=(const PdfLease&) = delete;
  ~PdfLease();

  PdfProcess* operator->() const { return process_; }

 private:
  PdfProcess* process_ = nullptr;
};

// Has the workers let go of it. No lease may be for it.
void close_in_workers(uint64_t document);

}  // namespace ocrc::sdk
