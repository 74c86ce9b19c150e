// The pages of a PDF, as a viewer shows them. They are parsed and drawn in worker processes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sdk/inputs/input_file.h"
#include "sdk/inputs/pix.h"
#include "sdk/inputs/pixel_buffer.h"
#include "sdk/inputs/resolution.h"
#include "sdk/inputs/typed_page.h"

namespace ocrc::sdk {

class PdfLease;

bool has_pdf_header(const InputFile& file);

struct PdfPage {
  uint32_t width = 0;  // in pixels
  uint32_t height = 0;
  Resolution dpi{};
  // Its pixels, if it has any, are one of these.
  PixPointer pix;  // opaque, and of 8 or 32 bits
  std::optional<PlainPixels> plain;
  TypedPage typed;
};

// Any threads may call it at once. `name` is the page's, for messages.
class PdfFile {
 public:
  enum Parts : uint8_t {
    kPixels,       // all that a viewer shows
    kText,         // its own, and no pixels
    kTextAndRest,  // and only if it may show more, pixels that leave that text out
  };

  PdfFile(InputFile file, std::optional<double> dpi);
  PdfFile(const PdfFile&) = delete;
  PdfFile& operator=(const PdfFile&) = delete;
  ~PdfFile();

  int page_count() const { return page_count_; }
  std::string content() const { return file_.first_bytes(file_.size()); }
  // A message, for a file that opened although its end is missing.
  const std::optional<std::string>& damage() const { return damage_; }

  uint64_t pixel_count(int page, const std::string& name) const;
  PdfPage load(Parts parts, int page, const std::string& name, const Reserve& reserve) const;

 private:
  void open_in(const PdfLease& worker) const;

  InputFile file_;
  const int descriptor_;
  const double dpi_;       // or 0
  const uint64_t number_;  // tells it from others in the workers
  int page_count_ = 0;
  std::optional<std::string> damage_;
};

}  // namespace ocrc::sdk
