// A JSON object for each page, on one row. It is written as text: with characters, a dense page
// would make a tree of a million values.
#include "tools/outputs/append.h"
#include "tools/outputs/text_document.h"
#include "tools/support/json.h"

namespace ocrc::tools {
namespace {

void append_string(std::string& json, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    json.append(1, '"').append(text).push_back('"');
  } else {
    json.append(to_text(text)).pop_back();  // its line end
  }
}

template <typename Items, typename AppendItem>
void append_array(std::string& json, const Items& items, AppendItem append_item) {
  json += '[';
  for (const auto& item : items) {
    if (&item != items.data()) json += ',';
    append_item(item);
  }
  json += ']';
}

void open_span(std::string& json, const TextSpan& span) {
  append_string(json += R"({"text":)", span.text);
  append_fixed(json += R"(,"score":)", span.score, 5);
  append_array(json += R"(,"box":)", span.box, [&](const ocrc_point& corner) {
    append_fixed(json += '[', corner.x, 1);
    append_fixed(json += ',', corner.y, 1);
    json += ']';
  });
}

void append_word(std::string& json, const Word& word, JsonDetail detail) {
  open_span(json, word);
  if (detail.characters) {
    append_array(json += R"(,"characters":)", word.characters, [&](const TextSpan& character) {
      open_span(json, character);
      json += '}';
    });
  }
  json += '}';
}

void append_line(std::string& json, const Line& line, JsonDetail detail) {
  open_span(json, line);
  append(json, R"(,"block":{},"row":{},"vertical":{})", line.block, line.row, line.vertical);
  if (detail.regions) append(json, R"(,"region":{})", line.region);
  if (detail.words) {
    append_array(json += R"(,"words":)", line.words,
                 [&](const Word& word) { append_word(json, word, detail); });
  }
  json += '}';
}

}  // namespace

TextDocument json_rows(JsonDetail detail) {
  return {.page = [detail](const Page& page) {
    std::string json = R"({"file":)";
    append_string(json, page.file);
    append(json, R"(,"page":{},"width":{},"height":{},"turn":{},"lines":)", page.number, page.width,
           page.height, page.turn);
    append_array(json, page.lines, [&](const Line& line) { append_line(json, line, detail); });
    json += "}\n";
    return json;
  }};
}

}  // namespace ocrc::tools
