// A JSON object for each page, on one row. The runtime writes it.
#include "sdk/engine/handles.h"
#include "sdk/outputs/text_document.h"

namespace ocrc::sdk {
namespace {

template <typename View>
View view_of(const TextSpan& span) {
  View view{.text = span.text.c_str(),
            .text_size = static_cast<uint32_t>(span.text.size()),
            .score = span.score};
  std::ranges::copy(span.box, view.box);
  return view;
}

// A line as the C interface has it. It points into the original.
struct LineView {
  LineView(const Line& original, JsonDetail detail) : line(view_of<ocrc_line>(original)) {
    line.vertical = original.vertical ? 1 : 0;
    line.block = original.block;
    line.row = original.row;
    line.region = original.region;
    if (!detail.words) return;
    line.word_count = original.words.size();
    for (const Word& word : original.words) {
      ocrc_span& span = words.emplace_back(view_of<ocrc_span>(word));
      if (!detail.characters) continue;
      span.first_character = characters.size();
      span.character_count = word.characters.size();
      for (const TextSpan& character : word.characters)
        characters.push_back(view_of<ocrc_span>(character));
    }
  }

  ocrc_line line;
  std::vector<ocrc_span> words;
  std::vector<ocrc_span> characters;
};

void take_row(void* row, const char* json, size_t size) {
  static_cast<std::string*>(row)->reserve(size + 1);
  static_cast<std::string*>(row)->append(json, size).push_back('\n');
}

void write_lines(const Page& page, JsonDetail detail, const ocrc_json_options& options,
                 std::string& row) {
  std::vector<LineView> views;
  std::vector<ocrc_json_line> lines;
  views.reserve(page.lines.size());
  for (const Line& line : page.lines) {
    const LineView& view = views.emplace_back(line, detail);
    lines.push_back({&view.line, view.words.data(), view.characters.data(),
                     line.origin == Origin::kFile ? 1U : 0U});
  }
  const ocrc_json_page whole{sizeof(whole), page.width,   page.height,
                             page.turn,     lines.data(), static_cast<uint32_t>(lines.size())};
  check(ocrc_page_json(&whole, &options, take_row, &row));
}

}  // namespace

TextDocument json_rows(JsonDetail detail) {
  const uint32_t flags = (detail.words ? OCRC_JSON_WORDS : 0) |
                         (detail.characters ? OCRC_JSON_CHARACTERS : 0) |
                         (detail.regions ? OCRC_JSON_REGIONS : 0);
  return {.page = [flags, detail](const Page& page) {
    const ocrc_json_options options{.struct_size = sizeof(options),
                                    .flags = flags,
                                    .file = page.file.c_str(),
                                    .page = static_cast<uint32_t>(page.number),
                                    .crop = page.crop};
    std::string row;
    if (page.result == nullptr) {
      write_lines(page, detail, options, row);
    } else {
      const char* json = nullptr;
      size_t size = 0;
      check(ocrc_result_json(page.result, &options, &json, &size));
      take_row(&row, json, size);
    }
    return row;
  }};
}

}  // namespace ocrc::sdk
