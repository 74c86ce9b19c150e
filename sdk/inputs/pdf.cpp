#include "sdk/inputs/pdf.h"

#include <allheaders.h>
#include <sys/mman.h>

#include <atomic>

#include "sdk/inputs/jpeg.h"
#include "sdk/inputs/pdf_pool.h"
#include "sdk/inputs/pdf_scan.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

// Viewers look this far for the marks at a PDF's start and end.
constexpr uint64_t kMarkWithin = 1024;

std::atomic<uint64_t> files_opened = 0;

bool has_end_mark(const InputFile& file) {
  std::string tail(std::min(kMarkWithin, file.size()), '\0');
  return file.read(file.size() - tail.size(), tail) && tail.find("%%EOF") != std::string::npos;
}

// A worker that a file has corrupted must not lead this process astray.
bool is_sound(const TypedPage& page) {
  const auto is_in_text = [&](const TypedCharacter& character) {
    return character.size > 0 && uint64_t{character.offset} + character.size <= page.text.size();
  };
  const auto has_its_characters = [&](const TypedLine& line) {
    return uint64_t{line.first_character} + line.character_count <= page.characters.size();
  };
  return std::ranges::all_of(page.characters, is_in_text) &&
         std::ranges::all_of(page.lines, has_its_characters);
}

// Null if there is nothing to read.
PixPointer drawn_by(const PdfLease& worker, const PageSize& size, const std::string& name) {
  const Descriptor memory(memfd_create("ocrc-page", MFD_CLOEXEC));
  if (ftruncate(memory.get(), off_t{4} * size.width * size.height) != 0) throw std::bad_alloc();
  const int bytes_each = worker->ask<PdfPixels>({PdfStep::kDraw}, name, memory.get()).bytes_each;
  if (bytes_each == 0) return nullptr;
  PixPointer pix = own(pixCreateNoInit(size.width, size.height, bytes_each == 1 ? 8 : 32));
  const std::span rows(reinterpret_cast<char*>(row_bytes(pix.get(), 0)),
                       reinterpret_cast<char*>(row_bytes(pix.get(), size.height)));
  if (!read_at(memory.get(), 0, rows)) throw std::bad_alloc();
  pixEndianByteSwap(pix.get());
  return pix;
}

// PDFium draws a JPEG at the size that the PDF states, whatever its own. One with no header at all
// is left for the decoder to refuse.
bool has_stated_size(const ScanFacts& scan, std::string_view stream) {
  if (scan.encoding != ScanEncoding::kJpeg) return true;
  const auto [width, height] = jpeg_size(stream);
  return width == 0 || (width == scan.width && height == scan.height);
}

}  // namespace

bool has_pdf_header(const InputFile& file) {
  return file.first_bytes(kMarkWithin).find("%PDF-") != std::string::npos;
}

PdfFile::PdfFile(InputFile file, std::optional<double> dpi)
    : file_(std::move(file)),
      descriptor_(file_.descriptor()),
      dpi_(dpi.value_or(0)),
      number_(++files_opened) {
  const PdfLease worker(number_);
  worker->document = 0;
  const auto facts = worker->ask<PdfFacts>({PdfStep::kOpen}, file_.label(), descriptor_);
  if (facts.page_count < 1) {
    if (!has_end_mark(file_)) fail("{}: the PDF is cut short.\n  Copy it again.", file_.label());
    fail("{}: the PDF is damaged or has no pages.\n  Copy or export it again.", file_.label());
  }
  worker->document = number_;
  page_count_ = facts.page_count;
  if (!facts.index_is_intact && !has_end_mark(file_)) {
    damage_ =
        std::format("{}: the PDF is cut short, so its pages may be incomplete.\n  Copy it again.",
                    file_.label());
  }
}

PdfFile::~PdfFile() { close_in_workers(number_); }

void PdfFile::open_in(const PdfLease& worker) const {
  if (worker->document == number_) return;
  worker->document = 0;
  worker->ask<PdfFacts>({PdfStep::kOpen}, file_.label(), descriptor_);
  worker->document = number_;
}

uint64_t PdfFile::pixel_count(int page, const std::string& name) const {
  const PdfLease worker(number_);
  open_in(worker);
  const PageSize size = worker->ask<ParsedPage>({PdfStep::kMeasure, page, dpi_}, name).size;
  return uint64_t{1} * size.width * size.height;
}

PdfPage PdfFile::load(Parts parts, int page, const std::string& name,
                      const Reserve& reserve) const {
  std::optional<PdfLease> worker(std::in_place, number_);
  open_in(*worker);
  auto parsed = (*worker)->ask<ParsedPage>(
      {parts == kPixels ? PdfStep::kShow : PdfStep::kRead, page, dpi_}, name);
  if (!is_sound(parsed.typed)) fail("{}: the page is damaged.\n  Export the PDF again.", name);
  const PageSize& size = parsed.size;
  PdfPage loaded{.width = static_cast<uint32_t>(size.width),
                 .height = static_cast<uint32_t>(size.height),
                 .dpi = {size.width / size.inches_across, size.height / size.inches_down},
                 .typed = std::move(parsed.typed)};
  if (!parsed.needs_pixels || parts == kText) return loaded;

  const ScanFacts& scan = parsed.scan;
  const bool has_scan = scan.encoding != ScanEncoding::kNone;
  const bool can_decode = has_scan && has_stated_size(scan, parsed.scan_stream);
  const bool is_only_scan = can_decode && scan.orientation != 0;
  if (is_only_scan) worker.reset();
  if (size.is_reduced) note("{} is read at {:.0f} dpi, to fit the pixel limit", name, loaded.dpi.x);
  reserve(uint64_t{loaded.width} * loaded.height);
  if (is_only_scan && (loaded.plain = decode_plain_scan(scan, parsed.scan_stream, size)))
    return loaded;
  // Also when it is to be drawn, since PDFium says nothing of a picture that ends early.
  if (can_decode && !(loaded.pix = decode_scan(scan, parsed.scan_stream))) {
    fail("{}: the page's picture is damaged.\n  Copy or export the PDF again.", name);
  }
  if (is_only_scan) {
    loaded.pix = scan_on_page(std::move(loaded.pix), scan, size);
  } else {
    loaded.pix.reset();
    loaded.pix = drawn_by(*worker, size, name);
  }
  return loaded;
}

}  // namespace ocrc::sdk
