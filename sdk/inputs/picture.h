// Picture and PDF files, decoded to what a person would see: upright, opaque, 8 bits a channel.
#pragma once

#include <ocrc.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sdk/inputs/pdf.h"
#include "sdk/inputs/pix.h"
#include "sdk/inputs/pixel_buffer.h"
#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {

class Picture {
 public:
  // Takes upright, opaque pixels of 8 or 32 bits.
  Picture(PixPointer pix, std::optional<Resolution> dpi);
  Picture(PlainPixels pixels, std::optional<Resolution> dpi)
      : buffer_(std::move(pixels.buffer)), image_(pixels.image), dpi_(dpi) {}

  // Grey8 or RGBA8; or a JPEG's I420, which Interleaved converts. Valid as long as this object.
  const ocrc_image& image() const { return image_; }
  // What the file states, or what a PDF page was rendered at.
  const std::optional<Resolution>& dpi() const { return dpi_; }

 private:
  PixPointer pix_;
  PixelBuffer buffer_;  // without a pix
  ocrc_image image_;
  std::optional<Resolution> dpi_;
};

// Takes the pixels of a page that has some.
Picture take_picture(PdfPage& page);

// The format is told by the content, never by the name. Pages count from 0, and any number of
// threads may work on them at once.
class PictureFile {
 public:
  // "-" is standard input. Without `pdf_dpi`, each page of a PDF gets the resolution that suits it.
  explicit PictureFile(const std::filesystem::path& file, std::optional<double> pdf_dpi = {})
      : PictureFile(InputFile(file), pdf_dpi) {}
  PictureFile(InputFile input, std::optional<double> pdf_dpi);

  const std::string& name() const { return name_; }
  bool is_pdf() const { return pdf_ != nullptr; }
  const PdfFile* pdf() const { return pdf_.get(); }
  int page_count() const {
    return pdf_ ? pdf_->page_count() : static_cast<int>(directories_.size());
  }
  std::string page_name(int page) const;  // for messages
  // A message, for a fault of the whole file that leaves some of its pages readable.
  std::optional<std::string> damage() const { return pdf_ ? pdf_->damage() : std::nullopt; }

  // The file's bytes. Those of a PDF are not held, but read again.
  std::string_view picture_content() const { return content_; }
  uint64_t tiff_directory(int page) const { return pdf_ ? 0 : directories_[page]; }  // or 0
  std::string pdf_content() const { return pdf_->content(); }

  // From a picture's header, or by parsing a PDF's page. Both refuse one that is past the runtime's
  // limits.
  uint64_t pixel_count(int page) const;
  // `reserve` may wait only for pages that are past it: a PDF's holds a worker meanwhile.
  Picture decode(int page, const Reserve& reserve = [](uint64_t /*pixels*/) {}) const;

 private:
  std::pair<int64_t, int64_t> size_in_header(int page) const;
  std::optional<PlainPixels> decode_if_plain(int page) const;
  PixPointer decode_as_stored(int page) const;
  [[noreturn]] void fail_as_damaged(int page) const;
  const uint8_t* data() const { return reinterpret_cast<const uint8_t*>(content_.data()); }

  std::string name_;
  std::string label_;
  std::unique_ptr<PdfFile> pdf_;
  std::string content_;                   // of any other format
  int format_ = 0;                        // Leptonica's IFF_ number
  std::vector<uint64_t> directories_{0};  // a TIFF's pages, or a HEIF's; others have one
};

// Every page of these files and folders, all in memory.
std::vector<Picture> load_pictures(const std::vector<std::filesystem::path>& paths);

}  // namespace ocrc::sdk
