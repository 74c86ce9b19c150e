// Tells tables from other text that happens to stand in columns.
#include <utility>

#include "sdk/document/tables/grid.h"

namespace ocrc::sdk::tables {
namespace {

// What the cells of a column's body are like.
struct ColumnFacts {
  int cells = 0;
  int numbers = 0;
  int signs = 0;
  int markers = 0;
  int bracketed = 0;
  int colons = 0;
  int aligned = 0;  // with the cell above
  int lines = 0;
  int prose_lines = 0;
  int running_on = 0;  // long, and starting in lower case
  float width = 0;     // summed over lines
  const Phrase* last = nullptr;

  bool is_mostly(int count) const { return 3 * count >= 2 * cells && count > 0; }
  bool is_wordy(float em) const { return width > 10 * em * static_cast<float>(lines); }
};

std::vector<ColumnFacts> facts_of(const Grid& grid) {
  std::vector<ColumnFacts> columns(grid.column_count());
  for (const Cell& cell : grid.cells) {
    if (cell.first_column != cell.last_column) continue;
    ColumnFacts& column = columns[cell.first_column];
    for (const Phrase* phrase : cell.phrases) {
      ++column.lines;
      column.prose_lines += phrase->is_prose;
      column.width += phrase->x.size();
    }
    if (cell.first_row < grid.header_rows) continue;
    const Phrase& top = *cell.phrases[0];
    const std::string_view text = grid.setting.text_of(top);
    ++column.cells;
    column.numbers += top.cues.is_number();
    column.signs += top.cues.kind == Cues::kSign;
    column.markers += top.cues.starts_bullet || is_list_marker(text.substr(0, text.find(' ')));
    column.bracketed += top.cues.starts_bracket && top.cues.is_number();
    column.colons += top.cues.ends_colon;
    column.running_on += top.cues.starts_small && top.words() >= 4;
    if (const Phrase* last = std::exchange(column.last, &top)) {
      column.aligned +=
          std::min({std::abs(top.x.begin - last->x.begin), std::abs(top.x.end - last->x.end),
                    std::abs(top.x.middle() - last->x.middle())}) < 0.6F * grid.em;
    }
  }
  return columns;
}

// The labels of a chart's axis fall by even steps.
bool is_axis(const Grid& grid, uint32_t column) {
  std::vector<double> values;
  for (const Band& band : grid.bands) {
    const Phrase* phrase = phrase_in(band, column);
    if (phrase == nullptr || !phrase->cues.is_number()) continue;
    const std::string_view text = grid.setting.text_of(*phrase);
    if (is_year(text) && !text.ends_with("00")) return false;
    double value = 0;
    double unit = 1;
    bool is_fraction = false;
    for (const char c : text) {
      is_fraction = is_fraction || c == '.';
      if (c < '0' || c > '9') continue;
      value = 10 * value + (c - '0');
      if (is_fraction) unit *= 10;
    }
    values.push_back((text[0] == '-' || text.starts_with("−") ? -value : value) / unit);
  }
  size_t even = 0;
  for (size_t i = 2; i < values.size(); ++i) {
    const double step = values[i - 1] - values[i];
    even += step > 0 && std::abs(values[i - 2] - values[i - 1] - step) < step / 100;
  }
  return even >= 2 && 2 * even >= values.size() - 2;
}

// Rules under the header or between rows, which run right across.
int rules_across(const Grid& grid) {
  int count = 0;
  for (uint32_t row = 1; row < grid.row_count(); ++row)
    count += 3 * grid.columns_ruled_above(grid.row_starts[row]) >= 2 * grid.column_count();
  return count;
}

}  // namespace

bool is_table(const Grid& grid) {
  std::vector<int> cells_in_row(grid.row_count());
  size_t places = 0;
  size_t code = 0;
  for (const Cell& cell : grid.cells) {
    for (uint32_t row = cell.first_row; row <= cell.last_row; ++row) ++cells_in_row[row];
    places +=
        size_t{cell.last_row - cell.first_row + 1} * (cell.last_column - cell.first_column + 1);
    code += looks_like_code(grid.setting.text_of(*cell.phrases[0]));
  }
  const auto rows = std::ranges::count_if(cells_in_row, [](int cells) { return cells > 1; });
  if (rows == 0 || grid.row_count() < 2) return false;
  const float filled = static_cast<float>(places) / static_cast<float>(grid.row_count()) /
                       static_cast<float>(grid.column_count());
  const std::vector<ColumnFacts> columns = facts_of(grid);
  const auto count = [&](auto holds) { return std::ranges::count_if(columns, holds); };
  const auto width = std::ssize(columns);
  if (filled < 0.85F || width == 2) {
    for (const uint32_t edge : {0U, grid.column_count() - 1}) {
      if (is_axis(grid, edge) && (filled < 0.85F || is_axis(grid, 1 - edge))) return false;
    }
  }
  int pairs = 0;
  int aligned = 0;
  for (const ColumnFacts& column : columns) {
    pairs += std::max(0, column.cells - 1);
    aligned += column.aligned;
  }
  const int rules = rules_across(grid);
  const auto of_prose = count([](const ColumnFacts& c) { return 2 * c.prose_lines > c.lines; });
  const bool is_headed = grid.header_rows > 0 && cells_in_row[grid.header_rows - 1] >= width - 1;
  if (grid.has_ruled_columns() && rules > 0) {
    if (of_prose == width && rules < 2) return false;
    return (filled > 0.45F || (is_headed && filled > 0.2F)) && 2 * aligned >= pairs &&
           (rows > 1 || rules > 1);
  }

  const auto numeric = std::ranges::count_if(
      columns.begin() + 1, columns.end(),
      [](const ColumnFacts& c) { return c.is_mostly(c.numbers + c.signs) && c.numbers > 0; });
  const auto wordy = count([&](const ColumnFacts& c) { return c.is_wordy(grid.em); });
  const auto thin = count([&](const ColumnFacts& c) { return c.cells <= 1; });
  if (filled < 0.4F || 10 * aligned < 7 * pairs || 3 * code >= static_cast<size_t>(rows) + 2 ||
      3 * rows < grid.row_count() || rows < 2 || (rows > 3 && 2 * thin > width))
    return false;
  if (count([](const ColumnFacts& c) {
        return c.running_on > 1 && c.is_mostly(c.running_on + 1);
      }) > 0 &&
      numeric == 0)
    return false;
  const bool is_ruled_under_header =
      is_headed && grid.columns_ruled_above(grid.header_bands) == grid.column_count();
  if (is_ruled_under_header || rules >= 2) return of_prose < width || rules >= 3;

  if (rows < (numeric >= 2 && is_headed ? 2 : 3)) return false;
  // The numbers of formulas.
  if (columns.back().is_mostly(columns.back().bracketed) && numeric <= 1) return false;
  if (numeric > 0) return numeric > 1 || width > 2 || !columns[0].is_mostly(columns[0].signs);
  const auto lists = count([](const ColumnFacts& c) { return c.is_mostly(c.markers); });
  if (2 * lists >= width || 2 * wordy > width || of_prose > 0) return false;
  return filled > 0.75F &&
         (width > 2 || (rows >= 4 && wordy == 0 && !columns[0].is_mostly(columns[0].colons)));
}

}  // namespace ocrc::sdk::tables
