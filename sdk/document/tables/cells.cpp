// Gathers the phrases of each row into cells, and lets cells span rows.
#include "sdk/document/tables/grid.h"

namespace ocrc::sdk::tables {
namespace {

void add_row(uint32_t row, Grid& grid) {
  std::vector<const Phrase*> phrases;
  for (uint32_t band = grid.row_starts[row]; band < grid.row_starts[row + 1]; ++band) {
    for (const Phrase& phrase : grid.bands[band].phrases) phrases.push_back(&phrase);
  }
  const auto order = [](const Phrase* phrase) {
    return std::pair(phrase->first_column, phrase->first_token);
  };
  std::ranges::sort(phrases, {}, order);
  for (auto first = phrases.begin(), end = first; first != phrases.end(); first = end) {
    Cell cell{row, row, (*first)->first_column, (*first)->last_column};
    for (; end != phrases.end() && (*end)->first_column <= cell.last_column; ++end)
      cell.last_column = std::max(cell.last_column, (*end)->last_column);
    cell.phrases.assign(first, end);
    std::ranges::sort(cell.phrases, {}, &Phrase::first_token);
    grid.cells.push_back(std::move(cell));
  }
}

class RowSpanner {
 public:
  explicit RowSpanner(Grid& grid)
      : grid_(grid),
        owners_(size_t{grid.row_count()} * grid.column_count()),
        is_ruled_(grid.column_count()) {
    for (Cell& cell : grid.cells) claim(cell, cell.first_row);
    for (uint32_t row = grid.header_rows + 1; row < grid.row_count(); ++row) {
      for (uint32_t i = 0; i < grid.column_count(); ++i)
        is_ruled_[i] = is_ruled_[i] || grid.is_ruled_above(grid.row_starts[row], i);
    }
  }

  void grow_down(Cell& cell) {
    while (cell.last_row + 1 < grid_.row_count() && is_open_above(cell.last_row + 1, cell)) {
      Cell* below = places(cell.last_row + 1, cell)[0];
      if (below != nullptr && goes_on(cell, *below)) {
        cell.phrases.insert(cell.phrases.end(), below->phrases.begin(), below->phrases.end());
        below->phrases.clear();
      } else if (!is_empty(cell.last_row + 1, cell)) {
        return;
      }
      claim(cell, ++cell.last_row);
    }
  }

  void grow_up(Cell& cell) {
    while (cell.first_row > 0 && is_open_above(cell.first_row, cell) &&
           is_empty(cell.first_row - 1, cell))
      claim(cell, --cell.first_row);
  }

  // A label that is the only one between two rules, and in the middle, is that of all the rows
  // there.
  void grow_between_rules(Cell& cell) {
    if (cell.first_column > 0 || cell.first_row < grid_.header_rows || grid_.has_ruled_rows) return;
    const auto is_edge = [&](uint32_t row) {
      return row == grid_.row_count() || grid_.is_ruled_above(grid_.row_starts[row], 0);
    };
    uint32_t first = cell.first_row;
    uint32_t last = cell.last_row;
    while (first > grid_.header_rows && !is_edge(first) && is_empty(first - 1, cell)) --first;
    while (!is_edge(last + 1) && is_empty(last + 1, cell)) ++last;
    const Interval label{cell.phrases[0]->y.middle(), cell.phrases.back()->y.middle()};
    const Interval rows{grid_.bands[grid_.row_starts[first]].y.middle(),
                        grid_.bands[grid_.row_starts[last + 1] - 1].y.middle()};
    if (!is_edge(first) || !is_edge(last + 1) ||
        std::abs(rows.middle() - label.middle()) > 0.4F * grid_.em)
      return;
    while (cell.first_row > first) claim(cell, --cell.first_row);
    while (cell.last_row < last) claim(cell, ++cell.last_row);
  }

 private:
  std::span<Cell*> places(uint32_t row, const Cell& cell) {
    return {&owners_[size_t{row} * grid_.column_count() + cell.first_column],
            cell.last_column - cell.first_column + 1};
  }
  void claim(Cell& cell, uint32_t row) { std::ranges::fill(places(row, cell), &cell); }
  bool is_empty(uint32_t row, const Cell& cell) {
    return std::ranges::all_of(places(row, cell), [](const Cell* owner) { return !owner; });
  }

  // In the body, only a rule that stops short of a cell shows that it spans.
  bool is_open_above(uint32_t row, const Cell& cell) const {
    const uint32_t band = grid_.row_starts[row];
    if (row == grid_.header_rows) return false;
    for (uint32_t i = cell.first_column; i <= cell.last_column; ++i) {
      if (grid_.is_ruled_above(band, i)) return false;
    }
    return row < grid_.header_rows || (grid_.has_ruled_rows && is_ruled_[cell.first_column] &&
                                       grid_.columns_ruled_above(band) > 0);
  }

  bool goes_on(const Cell& cell, const Cell& below) const {
    if (below.first_column != cell.first_column || below.last_column != cell.last_column)
      return false;
    const Phrase& upper = *cell.phrases.back();
    const Phrase& lower = *below.phrases[0];
    return below.first_row < grid_.header_rows ||
           (lower.y.begin - upper.y.end < 0.5F * grid_.em &&
            wrapping(*cell.phrases[0], upper, lower, grid_) > -2);
  }

  const Grid& grid_;
  std::vector<Cell*> owners_;   // by row, then by column
  std::vector<bool> is_ruled_;  // by column: between some rows of the body
};

}  // namespace

void find_cells(Grid& grid) {
  for (uint32_t row = 0; row < grid.row_count(); ++row) add_row(row, grid);
  RowSpanner spanner(grid);
  for (const auto grow :
       {&RowSpanner::grow_down, &RowSpanner::grow_up, &RowSpanner::grow_between_rules}) {
    for (Cell& cell : grid.cells) {
      if (!cell.phrases.empty()) (spanner.*grow)(cell);
    }
  }
  std::erase_if(grid.cells, [](const Cell& cell) { return cell.phrases.empty(); });
}

}  // namespace ocrc::sdk::tables
