// The formats that are text, and are written a page at a time.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "sdk/outputs/writer.h"

namespace ocrc::sdk {

// In a page's text, these stand for its place in the batch, counted from 1 and from 0. They are
// control characters, and so never part of what was read.
inline constexpr char kPlaceInBatch = '\x01';
inline constexpr char kIndexInBatch = '\x02';

struct TextDocument {
  std::string opening;
  std::function<std::string(const Page&, const PageTree&)> page;
  std::string between_pages;
  std::string closing;
};

struct JsonDetail {
  bool words = false;
  bool characters = false;
  bool regions = false;
};

// One in each file of that name.
TextDocument layout_text();
TextDocument tsv();
TextDocument hocr();
TextDocument html();

std::unique_ptr<Writer> make_text_writer(TextDocument document, Sink sink);

// These join pages, or need what the Linker adds to a tree.
std::unique_ptr<Writer> make_plain_writer(Sink sink);
std::unique_ptr<Writer> make_json_writer(JsonDetail detail, Sink sink);
std::unique_ptr<Writer> make_markdown_writer(FigureStore store, Sink sink);
std::unique_ptr<Writer> make_csv_writer(Sink sink);

std::string text_of(const PageTree& tree);
void append_as_csv(std::string& csv, const CellGrid& grid, uint32_t first_row);

}  // namespace ocrc::sdk
