#include "tools/outputs/format.h"

#include <dlfcn.h>

#include "tools/outputs/pdf/module.h"
#include "tools/support/messages.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

std::unique_ptr<Writer> load_pdf_writer(const Sink& sink) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto built = folder / OCRC_PDF_WRITER;
  const auto installed = folder.parent_path() / "lib/ocrc" / OCRC_PDF_WRITER;
  void* module = dlopen((std::filesystem::exists(built) ? built : installed).c_str(), RTLD_LAZY);
  void* entry = module != nullptr ? dlsym(module, "ocrc_new_pdf_writer") : nullptr;
  if (entry == nullptr) {
    fail("PDF cannot be written: {}.\n  Build or install ocrc again, with qpdf.", dlerror());
  }
  return std::unique_ptr<Writer>(reinterpret_cast<decltype(&ocrc_new_pdf_writer)>(entry)(sink));
}

}  // namespace

std::optional<Format> format_by_extension(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  for (const FormatFacts& facts : kFormats) {
    if (!extension.empty() && std::ranges::count(facts.extensions, extension)) return facts.format;
  }
  return std::nullopt;
}

std::unique_ptr<Writer> make_writer(Format format, JsonDetail detail, Sink sink) {
  switch (format) {
    case Format::kPdf:
      return load_pdf_writer(sink);
    case Format::kLayout:
      return make_text_writer(layout_text(), std::move(sink));
    case Format::kJson:
      return make_text_writer(json_rows(detail), std::move(sink));
    case Format::kTsv:
      return make_text_writer(tsv(), std::move(sink));
    case Format::kHocr:
      return make_text_writer(hocr(), std::move(sink));
    case Format::kHtml:
      return make_text_writer(html(), std::move(sink));
    case Format::kText:
      break;
  }
  return make_text_writer(plain_text(), std::move(sink));
}

}  // namespace ocrc::tools
