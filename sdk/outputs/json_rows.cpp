// A JSON object for each page, on one row. The runtime writes all but its blocks.
#include "sdk/engine/handles.h"
#include "sdk/outputs/append.h"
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
    const std::span<const ocrc_point> outline =
        original.outline.empty() ? std::span<const ocrc_point>(original.box) : original.outline;
    line.outline = outline.data();
    line.outline_size = outline.size();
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

// Without its last brace, so that more keys can follow.
void take_row(void* row, const char* json, size_t size) {
  static_cast<std::string*>(row)->append(json, size - 1);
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
  std::vector<ocrc_unread> unread;
  for (const UnreadLine& line : page.unread) {
    ocrc_unread& view = unread.emplace_back(ocrc_unread{.region = line.region});
    line.script.copy(view.script, sizeof(view.script) - 1);
    line.language.copy(view.language, sizeof(view.language) - 1);
    std::ranges::copy(line.box, view.box);
  }
  const ocrc_json_page whole{sizeof(whole), page.width,
                             page.height,   page.turn,
                             lines.data(),  static_cast<uint32_t>(lines.size()),
                             unread.data(), static_cast<uint32_t>(unread.size())};
  check(ocrc_page_json(&whole, &options, take_row, &row));
}

// The text of a block is printable, but for line ends and tabs.
void append_text(std::string& json, std::string_view key, std::string_view text) {
  const auto is_special = [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\t'; };
  json.append(key).push_back('"');
  for (size_t at = 0; (at = std::ranges::find_if(text, is_special) - text.begin()) < text.size();) {
    json.append(text.substr(0, at))
        .append({'\\', text[at] == '\n'   ? 'n'
                       : text[at] == '\t' ? 't'
                                          : text[at]});
    text.remove_prefix(at + 1);
  }
  json.append(text).push_back('"');
}

void append_number(std::string& json, std::string_view key, uint32_t value) {
  append_integers(json += key, ':', {static_cast<int>(value)});
}

void append_place(std::string& json, const Quad& box, const std::vector<uint32_t>& lines) {
  json += R"(,"box":)";
  for (const ocrc_point& corner : box) {
    append_tenths(json += &corner == box.data() ? "[[" : "],[", corner.x);
    append_tenths(json += ',', corner.y);
  }
  json += lines.empty() ? R"(]],"lines":[)" : R"(]],"lines":)";
  for (const uint32_t& line : lines) {
    append_integers(json, &line == lines.data() ? '[' : ',', {static_cast<int>(line)});
  }
  json += ']';
}

void append_grid(std::string& json, const CellGrid& grid) {
  append_number(json, R"(,"rows")", grid.row_count);
  append_number(json, R"(,"columns")", grid.column_count);
  append_number(json, R"(,"header_rows")", grid.header_rows);
  if (grid.repeated_rows != 0) append_number(json, R"(,"repeated_rows")", grid.repeated_rows);
  json += R"(,"cells":[)";
  for (const FilledCell& cell : grid.cells) {
    append_number(json, &cell == grid.cells.data() ? R"({"row")" : R"(,{"row")", cell.row);
    append_number(json, R"(,"column")", cell.column);
    append_number(json, R"(,"row_span")", cell.row_span);
    append_number(json, R"(,"column_span")", cell.column_span);
    append_text(json, R"(,"text":)", cell.text);
    append_place(json, cell.box, lines_in(cell.parts));
    json += '}';
  }
  json += ']';
}

void append_block(std::string& json, const Block& block) {
  append_text(json, R"({"type":)", name_of(block.type));
  if (block.level != 0) append_number(json, R"(,"level")", block.level);
  if (!block.marker.empty()) append_text(json, R"(,"marker":)", block.marker);
  if (block.continues) json += R"(,"continues":true)";
  if (block.type != BlockType::kTable) append_text(json, R"(,"text":)", block.text);
  append_place(json, block.box, block.lines);
  if (block.type == BlockType::kTable) append_grid(json, block.grid);
  json += '}';
}

class JsonWriter : public Writer {
 public:
  JsonWriter(JsonDetail detail, Sink sink) : detail_(detail), sink_(std::move(sink)) {}

  std::string render(const Page& page, const PageTree& /*tree*/) override {
    const ocrc_json_options options{.struct_size = sizeof(options),
                                    .flags = (detail_.words ? OCRC_JSON_WORDS : 0) |
                                             (detail_.characters ? OCRC_JSON_CHARACTERS : 0) |
                                             (detail_.regions ? OCRC_JSON_REGIONS : 0),
                                    .file = page.file.c_str(),
                                    .page = static_cast<uint32_t>(page.number),
                                    .crop = page.crop};
    std::string row;
    if (page.result == nullptr) {
      write_lines(page, detail_, options, row);
      if (page.short_of_memory) row += R"(,"short_of_memory":true)";
    } else {
      const char* json = nullptr;
      size_t size = 0;
      check(ocrc_result_json(page.result, &options, &json, &size));
      take_row(&row, json, size);
    }
    return row;
  }

  void add(std::string_view rendered, const PageTree& tree, int /*place*/) override {
    row_ = rendered;
    if (!tree.is_plain) {
      row_ += R"(,"blocks":[)";
      for (const Block& block : tree.blocks) {
        append_block(row_.append(&block == tree.blocks.data() ? "" : ","), block);
      }
      row_ += ']';
    }
    sink_(row_ += "}\n");
  }

  void finish() override {}

 private:
  const JsonDetail detail_;
  const Sink sink_;
  std::string row_;
};

}  // namespace

std::unique_ptr<Writer> make_json_writer(JsonDetail detail, Sink sink) {
  return std::make_unique<JsonWriter>(detail, std::move(sink));
}

}  // namespace ocrc::sdk
