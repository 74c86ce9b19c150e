// The formats that `ocrc read` writes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "sdk/outputs/text_document.h"
#include "sdk/outputs/writer.h"

namespace ocrc::sdk {

enum class Format : uint8_t { kText, kLayout, kJson, kTsv, kHocr, kPdf, kHtml, kMarkdown, kCsv };

// How much of the document tree a format shows.
enum class TreeUse : uint8_t {
  kNone,
  kPages,  // what each page shows by itself, so that none waits for the next
  kFile,
};

struct FormatFacts {
  Format format;
  std::string_view name;
  std::string_view media_type = "text/plain; charset=utf-8";
  std::array<std::string_view, 2> extensions;
  bool words = false;    // it needs each line's words
  bool boxes = false;    // it shows boxes, and so is of use without any text
  bool picture = false;  // it shows the page's picture
  TreeUse tree = TreeUse::kNone;
};

inline constexpr FormatFacts kFormats[] = {
    {.format = Format::kText,
     .name = "text",
     .extensions = {".txt", ".text"},
     .tree = TreeUse::kPages},
    {.format = Format::kLayout, .name = "layout", .words = true},
    {.format = Format::kJson,
     .name = "json",
     .media_type = "application/json",
     .extensions = {".json", ".jsonl"},
     .boxes = true,
     .tree = TreeUse::kFile},
    {.format = Format::kTsv,
     .name = "tsv",
     .media_type = "text/tab-separated-values; charset=utf-8",
     .extensions = {".tsv"},
     .words = true,
     .boxes = true,
     .tree = TreeUse::kPages},
    {.format = Format::kHocr,
     .name = "hocr",
     .media_type = "application/xhtml+xml",
     .extensions = {".hocr", ".xhtml"},
     .words = true,
     .boxes = true,
     .tree = TreeUse::kPages},
    {.format = Format::kPdf,
     .name = "pdf",
     .media_type = "application/pdf",
     .extensions = {".pdf"},
     .words = true,
     .picture = true},
    {.format = Format::kHtml,
     .name = "html",
     .media_type = "text/html; charset=utf-8",
     .extensions = {".html", ".htm"},
     .boxes = true,
     .picture = true},
    {.format = Format::kMarkdown,
     .name = "markdown",
     .media_type = "text/markdown; charset=utf-8",
     .extensions = {".md", ".markdown"},
     .tree = TreeUse::kFile},
    {.format = Format::kCsv,
     .name = "csv",
     .media_type = "text/csv; charset=utf-8",
     .extensions = {".csv"},
     .tree = TreeUse::kFile},
};

inline const FormatFacts& facts_of(Format format) {
  return *std::ranges::find(kFormats, format, &FormatFacts::format);
}

std::optional<Format> format_by_extension(const std::filesystem::path& file);

// With an empty `store`, no figure is kept.
std::unique_ptr<Writer> make_writer(Format format, JsonDetail detail, FigureStore store, Sink sink);

}  // namespace ocrc::sdk
