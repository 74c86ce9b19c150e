#include "sdk/outputs/format.h"

#include "sdk/modules/modules.h"
#include "sdk/outputs/pdf/module.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

std::unique_ptr<Writer> load_pdf_writer(const Sink& sink) {
  void* entry = module_function(OCRC_PDF_WRITER, "ocrc_new_pdf_writer");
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

std::unique_ptr<Writer> make_writer(Format format, JsonDetail detail, FigureStore store,
                                    Sink sink) {
  switch (format) {
    case Format::kPdf:
      return load_pdf_writer(sink);
    case Format::kLayout:
      return make_text_writer(layout_text(), std::move(sink));
    case Format::kJson:
      return make_json_writer(detail, std::move(sink));
    case Format::kTsv:
      return make_text_writer(tsv(), std::move(sink));
    case Format::kHocr:
      return make_text_writer(hocr(), std::move(sink));
    case Format::kHtml:
      return make_text_writer(html(), std::move(sink));
    case Format::kMarkdown:
      return make_markdown_writer(std::move(store), std::move(sink));
    case Format::kCsv:
      return make_csv_writer(std::move(sink));
    case Format::kText:
      break;
  }
  return make_plain_writer(std::move(sink));
}

}  // namespace ocrc::sdk
