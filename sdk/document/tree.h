// A document, a page at a time. Every output format is a walk over these blocks. They stand in
// reading order; the levels of headings and of items give the nesting.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sdk/document/tables/table.h"

namespace ocrc::sdk {

enum class BlockType : uint8_t {
  kParagraph,
  kHeading,
  kItem,  // of a list
  kTable,
  kCaption,
  kFigure,
  kFormula,  // a figure that is a display formula
  kFootnote,
  kCode,
  kFurniture,  // a running head, a footer or a page number
};

inline std::string_view name_of(BlockType type) {
  constexpr std::string_view kNames[] = {"paragraph", "heading", "item",     "table", "caption",
                                         "figure",    "formula", "footnote", "code",  "furniture"};
  return kNames[static_cast<int>(type)];
}

// Lines that stand side by side, or a row of a table.
struct BlockRow {
  std::vector<LinePart> parts;
  std::string text;         // as printed, with a tab between cells and at any wide gap
  bool opens_area = false;  // the block goes on here, in another column
};

struct FilledCell : TableCell {
  std::string text;
};

struct CellGrid {
  uint32_t row_count = 0;
  uint32_t column_count = 0;
  uint32_t header_rows = 0;
  uint32_t repeated_rows = 0;  // of a table that continues: those that only repeat its header
  std::vector<FilledCell> cells;
};

// Calls `take(row, texts)` for each row from `first` on. A cell that spans has its text in its
// first place, and the others are empty.
template <typename Take>
void for_each_row(const CellGrid& grid, uint32_t first, const Take& take) {
  auto cell = std::ranges::lower_bound(grid.cells, first, {}, &TableCell::row);
  std::vector<std::string_view> texts;
  for (uint32_t row = first; row < grid.row_count; ++row) {
    texts.assign(grid.column_count, {});
    for (; cell != grid.cells.end() && cell->row == row; ++cell) texts[cell->column] = cell->text;
    take(row, std::span<const std::string_view>(texts));
  }
}

// How surely the end of a text, and the start of another, say that they are one paragraph.
enum class Ending : uint8_t { kClosed, kLoose, kFullStop, kOpen };
enum class Opening : uint8_t { kFresh, kPlain, kFlush, kLowerCase };

// Text in the top or bottom margin is furniture if another page repeats it, and on one of the two
// it stands apart and is not large.
enum class InMargin : uint8_t { kNo, kDoubtful, kApart };

// What is needed to compare a block with those of other pages. Lengths are in the page's long side.
struct BlockLooks {
  float size = 0;  // of its font
  float left = 0;
  float top = 0;
  bool is_typed = false;  // so that the size is exact
  bool is_bold = false;
  bool is_in_capitals = false;
  InMargin margin = InMargin::kNo;
  uint8_t numbering = 0;     // 3 for a heading such as "2.4.1 Costs"
  uint32_t marker_kind = 0;  // the same for "(a)" and "(b)"
  Opening opening = Opening::kFresh;
  Ending ending = Ending::kClosed;
};

struct Block {
  BlockType type = BlockType::kParagraph;
  uint8_t level = 0;       // of a heading or an item, from 1
  bool continues = false;  // it is the rest of a paragraph, an item or a table of the page before
  bool goes_on = false;    // its rest is on the next page
  bool is_continuation_note = false;  // such as "Table 2, continued", between a table's parts
  bool is_bulleted = false;           // its marker counts nothing
  std::string marker;                 // of an item, as printed
  std::string text;  // joined, with a line end where the writer broke a line; no marker
  Quad box{};
  std::vector<uint32_t> lines;  // in Page::lines
  std::vector<BlockRow> rows;
  CellGrid grid;  // of a table
  BlockLooks looks;
};

// It stands outside the run of the text, which may pass round it.
inline bool is_aside(const Block& block) {
  return block.type == BlockType::kCaption || block.type == BlockType::kFigure ||
         block.type == BlockType::kFootnote || block.type == BlockType::kFurniture;
}

LinePart whole_line(const Page& page, uint32_t index);

// Those of Page::lines that a cell's parts lie in.
std::vector<uint32_t> lines_in(const std::vector<LinePart>& parts);

struct PageEnds;

// Every line of the page is in exactly one block.
struct PageTree {
  std::vector<Block> blocks;
  bool is_plain = true;  // no document was built: each of the runtime's blocks is a paragraph
  std::shared_ptr<const PageEnds> ends;  // for the Linker, which drops it
};

PageTree build_tree(const Page& page);
PageTree plain_tree(const Page& page);

}  // namespace ocrc::sdk
