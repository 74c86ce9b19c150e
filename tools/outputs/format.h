// The formats that `ocrc read` writes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "tools/outputs/text_document.h"
#include "tools/outputs/writer.h"

namespace ocrc::tools {

enum class Format : uint8_t { kText, kLayout, kJson, kTsv, kHocr, kPdf, kHtml };

struct FormatFacts {
  Format format;
  std::string_view name;
  std::array<std::string_view, 2> extensions;
  bool words = false;  // it needs each line's words
  bool boxes = false;  // it shows boxes, and so is of use without any text
};

inline constexpr FormatFacts kFormats[] = {
    {.format = Format::kText, .name = "text", .extensions = {".txt", ".text"}},
    {.format = Format::kLayout, .name = "layout", .words = true},
    {.format = Format::kJson, .name = "json", .extensions = {".json", ".jsonl"}, .boxes = true},
    {.format = Format::kTsv, .name = "tsv", .extensions = {".tsv"}, .words = true, .boxes = true},
    {.format = Format::kHocr,
     .name = "hocr",
     .extensions = {".hocr", ".xhtml"},
     .words = true,
     .boxes = true},
    {.format = Format::kPdf, .name = "pdf", .extensions = {".pdf"}, .words = true},
    {.format = Format::kHtml, .name = "html", .extensions = {".html", ".htm"}, .boxes = true},
};

inline const FormatFacts& facts_of(Format format) {
  return *std::ranges::find(kFormats, format, &FormatFacts::format);
}

std::optional<Format> format_by_extension(const std::filesystem::path& file);

std::unique_ptr<Writer> make_writer(Format format, JsonDetail detail, Sink sink);

}  // namespace ocrc::tools
