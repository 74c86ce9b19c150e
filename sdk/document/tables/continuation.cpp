// Whether a table goes on from the page before.
#include "sdk/document/tables/table.h"

namespace ocrc::sdk {
namespace {

// In widths of the page. Borders without rules lie wherever each page's text leaves room.
constexpr float kMostShift = 0.06F;

// Without the spaces, signs and capitals in which two readings may differ.
std::vector<std::string> first_rows_of(const Table& table, uint32_t count, const Page& page) {
  std::vector<std::string> rows(std::min(count, table.row_count));
  for (const TableCell& cell : table.cells) {
    if (cell.row >= rows.size()) break;
    for (const LinePart& part : cell.parts) {
      for (const char c : page.lines[part.line].text.substr(part.text_offset, part.text_size)) {
        const auto small = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        if ((c & 0x80) != 0 || (small >= 'a' && small <= 'z') || (c >= '0' && c <= '9'))
          rows[cell.row] += small;
      }
    }
    rows[cell.row] += '\t';
  }
  return rows;
}

// Facing pages have other margins, so only the distances between borders count.
bool have_same_columns(const std::vector<float>& one, const std::vector<float>& other) {
  for (size_t i = 1; i < one.size(); ++i) {
    if (std::abs((one[i] - one[0]) - (other[i] - other[0])) > kMostShift) return false;
  }
  return true;
}

bool is_bold(const TableCell& cell, const Page& page) {
  return !cell.parts.empty() && page.lines[cell.parts[0].line].font_weight > 500;
}

bool has_digit(const TableCell& cell, const Page& page) {
  return std::ranges::any_of(cell.parts, [&](const LinePart& part) {
    return page.lines[part.line].text.find_first_of("0123456789", part.text_offset) <
           part.text_offset + part.text_size;
  });
}

// Any first row of words passes for a header; this asks that it differ from the rows below.
bool has_own_header(const Table& table, const Page& page) {
  if (table.header_rows != 1) return table.header_rows > 1;
  std::vector<const TableCell*> heads(table.column_count);
  int differences = 0;
  for (const TableCell& cell : table.cells) {
    if (cell.row > 1) break;
    if (cell.parts.empty()) continue;
    if (cell.row == 0) heads[cell.column] = &cell;
    const TableCell* head = heads[cell.column];
    differences += head != nullptr && ((is_bold(*head, page) && !is_bold(cell, page)) ||
                                       (!has_digit(*head, page) && has_digit(cell, page)));
  }
  return differences > 0;
}

}  // namespace

TableEnd end_of(const Table& table, const Page& page) {
  return {table.column_borders, first_rows_of(table, std::max(1U, table.header_rows), page),
          table.header_rows > 0};
}

Continuation continuation_of(const TableEnd& before, const Table& table, const Page& page) {
  if (before.column_borders.size() != table.column_borders.size()) return {};
  const auto count = static_cast<uint32_t>(before.first_rows.size());
  if (count < table.row_count && first_rows_of(table, count, page) == before.first_rows)
    return {true, before.has_header ? count : 0};
  return {have_same_columns(before.column_borders, table.column_borders) &&
          !has_own_header(table, page)};
}

}  // namespace ocrc::sdk
