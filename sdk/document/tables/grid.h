// A table in the making. Each step fills in more of it.
#pragma once

#include <optional>

#include "sdk/document/tables/columns.h"

namespace ocrc::sdk::tables {

struct Cell {
  uint32_t first_row;
  uint32_t last_row;
  uint32_t first_column;
  uint32_t last_column;
  std::vector<const Phrase*> phrases;  // from the top down; none once it has joined another
};

struct Grid {
  const Setting& setting;
  Box box;
  float em = 0;
  std::vector<Band> bands;  // no two phrases of one share a column
  std::vector<Border> borders;
  std::vector<Interval> columns;  // how far the text of each one reaches
  std::vector<bool> rule_marks;   // by band, then by column
  uint32_t header_bands = 0;
  bool has_ruled_rows = false;
  std::vector<uint32_t> row_starts;  // in bands, with their count at the end
  uint32_t header_rows = 0;
  std::vector<Cell> cells;  // those with text

  uint32_t column_count() const { return columns.size(); }
  uint32_t row_count() const { return row_starts.size() - 1; }
  bool is_ruled_above(size_t band, uint32_t column) const {
    return rule_marks[band * columns.size() + column];
  }
  uint32_t columns_ruled_above(size_t band) const {
    const auto first = rule_marks.begin() + static_cast<ptrdiff_t>(band * columns.size());
    return std::count(first, first + column_count(), true);
  }
  bool has_ruled_columns() const {
    return 2 * std::ranges::count(borders, true, &Border::is_ruled) > std::ssize(borders);
  }
};

// The steps, in their order.

// Gives each phrase its columns, and finds the rules between bands. None if there is one column.
std::optional<Grid> set_in_columns(const Setting& setting, std::span<const Band> bands, Box box);
// Finds the header's bands, and the columns that its phrases stand over.
void find_header(Grid& grid);
void find_rows(Grid& grid);
void find_cells(Grid& grid);
// Whether it is a table, and not prose, a list, a chart or code.
bool is_table(const Grid& grid);

// How likely it is that `lower` goes on with the cell that starts with `top` and has come as far as
// `upper`: from -3 to 3.
float wrapping(const Phrase& top, const Phrase& upper, const Phrase& lower, const Grid& grid);

// The phrase of a band that lies in a column, or null.
const Phrase* phrase_in(const Band& band, uint32_t column);

}  // namespace ocrc::sdk::tables
