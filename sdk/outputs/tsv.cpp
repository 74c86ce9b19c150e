// Tesseract's table: a row for the page, and for each block, paragraph, line and word in it.
#include "sdk/outputs/append.h"
#include "sdk/outputs/areas.h"
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

// Each counts from 1 within the one before, and is 0 in the rows of the levels above it.
struct Numbers {
  int block = 0, paragraph = 0, line = 0, word = 0;

  int level() const { return 1 + (block > 0) + (paragraph > 0) + (line > 0) + (word > 0); }
};

// Signed numbers and the like are left alone: without a call or a link, they do nothing.
bool looks_like_formula(std::string_view text) {
  if (text.size() < 2) return false;
  const bool signed_or_at = text[0] == '+' || text[0] == '-' || text[0] == '@';
  return text[0] == '=' || (signed_or_at && text.find_first_of("(|!") != std::string_view::npos);
}

std::string as_field(std::string_view raw) {
  std::string text = printable(raw);
  if (looks_like_formula(text)) return '\'' + text;
  if (!text.starts_with('"')) return text;  // only there does a quote mean anything to a reader
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void append_row(std::string& table, Numbers n, PixelBounds box, const Word* word = nullptr) {
  table += {static_cast<char>('0' + n.level()), '\t', kPlaceInBatch};
  append_integers(table, '\t',
                  {n.block, n.paragraph, n.line, n.word, box.left, box.top, box.right - box.left,
                   box.bottom - box.top});
  if (word != nullptr) {
    append_fixed(table += '\t', 100 * word->score, 2);
    table.append(1, '\t').append(as_field(word->text)).push_back('\n');
  } else {
    table += "\t-1\t\n";
  }
}

std::string page_rows(const Page& page, const PageTree& tree) {
  std::string table;
  append_row(table, {}, {0, 0, static_cast<int>(page.width), static_cast<int>(page.height)});
  Numbers numbers;
  for (const TextArea block : areas_of(tree)) {
    const PixelBounds bounds = bounds_of(block, page);
    numbers = {.block = numbers.block + 1};
    append_row(table, numbers, bounds);
    numbers.paragraph = 1;
    append_row(table, numbers, bounds);
    for (const BlockRow& row : block) {
      ++numbers.line;
      numbers.word = 0;
      append_row(table, numbers, bounds_of(TextArea(&row, 1), page));
      for (const LinePart& part : row.parts) {
        for (const Word& word : words_of(part, page)) {
          ++numbers.word;
          append_row(table, numbers, bounds_of(word, page), &word);
        }
      }
    }
  }
  return table;
}

}  // namespace

TextDocument tsv() {
  return {.opening =
              "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\t"
              "left\ttop\twidth\theight\tconf\ttext\n",
          .page = page_rows};
}

}  // namespace ocrc::sdk
