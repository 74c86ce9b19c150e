// The tables, one after another, with an empty row between them.
#include "sdk/outputs/scripts.h"
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

// A spreadsheet computes what starts with a sign. That does a number, such as -5%, no harm.
bool would_be_computed(std::string_view text) {
  const auto is_among = [](char32_t code, std::u32string_view codes) {
    return codes.find(code) != std::u32string_view::npos;
  };
  if (text.find_first_not_of("- ") == std::string_view::npos) return false;
  text.remove_prefix(text.find_first_not_of(' '));
  const char32_t first = take_printable(text);
  if (is_among(first, U"=@＝＠")) return true;
  if (!is_among(first, U"+-＋－")) return false;
  for (char32_t last = first; !text.empty();) {
    const char32_t code = take_printable(text);
    const bool is_exponent =
        (is_among(code, U"eE") && is_among(last, U"0123456789") && !text.empty()) ||
        (is_among(code, U"+-") && is_among(last, U"eE"));
    if (!is_exponent && !is_among(code, U"0123456789.,% \u00A0\u202F") &&
        !is_in_categories(code, U_GC_SC_MASK)) {
      return true;
    }
    last = code;
  }
  return false;
}

void append_field(std::string& csv, std::string_view text) {
  // In much of Europe, a spreadsheet splits rows at semicolons, so what follows one starts a cell.
  const bool is_quoted = text.find_first_of("\",;") != std::string_view::npos;
  if (is_quoted) csv += '"';
  for (size_t at = 0; at < text.size(); ++at) {
    if ((at == 0 || text[at - 1] == ';') && (at == 0 || text[at] != ' ') &&
        would_be_computed(text.substr(at))) {
      csv += '\'';
    }
    csv.append(text[at] == '"' ? 2 : 1, text[at]);
  }
  if (is_quoted) csv += '"';
}

class CsvWriter : public Writer {
 public:
  explicit CsvWriter(Sink sink) : sink_(std::move(sink)) {}

  std::string render(const Page& /*page*/, const PageTree& /*tree*/) override { return {}; }

  void add(std::string_view /*rendered*/, const PageTree& tree, int /*place*/) override {
    std::string csv;
    for (const Block& block : tree.blocks) {
      if (block.type != BlockType::kTable) continue;
      const bool follows = std::exchange(started_, true);
      if (follows && !block.continues) csv += '\n';
      append_as_csv(csv, block.grid, follows ? block.grid.repeated_rows : 0);
    }
    sink_(csv);
  }

  void finish() override {}

 private:
  const Sink sink_;
  bool started_ = false;
};

}  // namespace

void append_as_csv(std::string& csv, const CellGrid& grid, uint32_t first_row) {
  for_each_row(grid, first_row, [&](uint32_t /*row*/, std::span<const std::string_view> texts) {
    for (const std::string_view& text : texts) {
      if (&text != texts.data()) csv += ',';
      append_field(csv, text);
    }
    csv += texts.size() == 1 && texts[0].empty() ? "\"\"\n" : "\n";
  });
}

std::unique_ptr<Writer> make_csv_writer(Sink sink) {
  return std::make_unique<CsvWriter>(std::move(sink));
}

}  // namespace ocrc::sdk
