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
  std::function<std::string(const Page&)> page;
  std::string between_pages;
  std::string closing;
};

struct JsonDetail {
  bool words = false;
  bool characters = false;
  bool regions = false;
};

// One in each file of that name.
TextDocument plain_text();
TextDocument layout_text();
TextDocument json_rows(JsonDetail detail);
TextDocument tsv();
TextDocument hocr();
TextDocument html();

std::unique_ptr<Writer> make_text_writer(TextDocument document, Sink sink);

}  // namespace ocrc::sdk
