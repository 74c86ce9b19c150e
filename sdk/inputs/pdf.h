// The pages of a PDF, as a viewer shows them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "sdk/inputs/input_file.h"
#include "sdk/inputs/pdfium.h"
#include "sdk/inputs/pix.h"
#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {

bool has_pdf_header(const InputFile& file);

// Any threads may call it at once. `name` is the page's, for messages.
class PdfFile {
 public:
  struct RenderedPage {
    PixPointer pix;  // 32-bit colour
    Resolution dpi;
  };

  PdfFile(InputFile file, std::optional<double> dpi);
  PdfFile(const PdfFile&) = delete;
  PdfFile& operator=(const PdfFile&) = delete;
  ~PdfFile();

  int page_count() const { return page_count_; }
  std::string content() const { return file_.first_bytes(file_.size()); }
  // A message, for a file that opened although its end is missing.
  const std::optional<std::string>& damage() const { return damage_; }

  uint64_t pixel_count(int page, const std::string& name);
  RenderedPage render(int page, const std::string& name, const Reserve& reserve);

 private:
  class Document;
  class Page;

  Document& document(const pdfium::Turn& turn);

  InputFile file_;
  std::optional<double> dpi_;
  std::array<std::unique_ptr<Document>, pdfium::kMaxCopies> documents_;  // one for each copy
  int page_count_;
  std::optional<std::string> damage_;
};

}  // namespace ocrc::sdk
