// The tables of a page, ruled or not.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sdk/outputs/page.h"

namespace ocrc::sdk {

// A line, or the part of it that lies in one cell. Dotted leaders are in no part.
struct LinePart {
  uint32_t line = 0;  // in Page::lines
  // The words that begin in it. Without Line::words there are none, and a line is never split.
  uint32_t first_word = 0;
  uint32_t word_count = 0;
  // Its text, as bytes of Line::text. A border may cut a word, as in Chinese.
  uint32_t text_offset = 0;
  uint32_t text_size = 0;
};

struct TableCell {
  uint32_t row = 0;
  uint32_t column = 0;  // from the left
  uint32_t row_span = 1;
  uint32_t column_span = 1;
  Quad box{};                   // clockwise from the top left, as the table is read
  std::vector<LinePart> parts;  // in reading order; none if the cell is empty
};

struct Table {
  Quad box{};
  uint32_t row_count = 0;
  uint32_t column_count = 0;
  uint32_t header_rows = 0;  // no cell spans from these into the rest
  // By row, then by column. They cover every place of the grid once, the empty ones too.
  std::vector<TableCell> cells;
  // Every line that is in the table, ascending. A line is in one table at most, and wholly.
  std::vector<uint32_t> lines;
  // From the left: the column_count + 1 borders, in widths of the page.
  std::vector<float> column_borders;
};

// In the order of their first lines. Captions and notes are left outside.
std::vector<Table> find_tables(const Page& page);

// What is kept of a page's last table until the next page is read.
struct TableEnd {
  std::vector<float> column_borders;
  std::vector<std::string> first_rows;  // the text of its header, or else of its first row
  bool has_header = false;
};

TableEnd end_of(const Table& table, const Page& page);

struct Continuation {
  bool continues = false;
  uint32_t repeated_rows = 0;  // at the top of the later table, which only repeat the header
};

// Judges by columns and headers alone: the caller knows whether other text stands between the two.
// If it continues, the later table has as many columns, and its rows after those repeated are body.
// For a table of three pages or more, `before` stays the end_of() its first.
Continuation continuation_of(const TableEnd& before, const Table& table, const Page& page);

}  // namespace ocrc::sdk
