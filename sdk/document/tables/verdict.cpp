// Tells tables from other text that happens to stand in columns.
#include <utility>

#include "sdk/document/tables/grid.h"
#include "sdk/document/wording.h"

namespace ocrc::sdk::tables {
namespace {

// What the cells of a column's body are like.
struct ColumnFacts {
  int cells = 0;
  int numbers = 0;
  int signs = 0;
  int markers = 0;
  int letters = 0;  // single ones, as before the choices of a quiz
  int bracketed = 0;
  int colons = 0;
  int aligned = 0;  // with the cell above
  int flush = 0;    // of those, at the left or the right
  int lines = 0;
  int words = 0;
  int prose_lines = 0;
  int running_on = 0;  // long, and starting in lower case
  float width = 0;     // summed over lines
  const Phrase* last = nullptr;

  bool is_mostly(int count) const { return 3 * count >= 2 * cells && count > 0; }
  bool is_wordy(float em) const {
    return width > 10 * em * static_cast<float>(lines) && words > 3 * lines;
  }
};

std::vector<ColumnFacts> facts_of(const Grid& grid) {
  std::vector<ColumnFacts> columns(grid.column_count());
  for (const Cell& cell : grid.cells) {
    if (cell.first_column != cell.last_column) continue;
    ColumnFacts& column = columns[cell.first_column];
    for (const Phrase* phrase : cell.phrases) {
      ++column.lines;
      column.words += phrase->cues.is_unspaced ? 4 : static_cast<int>(phrase->words());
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
    column.letters += text[0] >= 'A' && text[0] <= 'J' && text.size() <= 2 && is_list_marker(text);
    column.bracketed += top.cues.starts_bracket && top.cues.is_number();
    column.colons += top.cues.ends_colon;
    column.running_on += top.cues.starts_small && top.words() >= 4;
    if (const Phrase* last = std::exchange(column.last, &top)) {
      const float reach = 0.6F * grid.em;
      const bool is_flush = std::abs(top.x.begin - last->x.begin) < reach ||
                            std::abs(top.x.end - last->x.end) < reach;
      column.flush += is_flush;
      column.aligned += is_flush || std::abs(top.x.middle() - last->x.middle()) < reach;
    }
  }
  return columns;
}

// The labels of a chart's axis fall by even steps.
bool is_axis(const Grid& grid, uint32_t column) {
  std::vector<double> values;
  for (const Band& band : grid.bands) {
    const Phrase* phrase = phrase_in(band, column);
    if (phrase == nullptr || !phrase->cues.is_number() || phrase->is_spanning()) continue;
    const std::string_view text = grid.setting.text_of(*phrase);
    if (is_year(text) && !text.ends_with("00")) continue;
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

class Verdict {
 public:
  explicit Verdict(const Grid& grid)
      : grid_(grid), columns_(facts_of(grid)), width_(std::ssize(columns_)) {
    std::vector<int> cells_in_row(grid.row_count());
    float places = 0;
    for (const Cell& cell : grid.cells) {
      for (uint32_t row = cell.first_row; row <= cell.last_row; ++row) {
        ++cells_in_row[row];
        places += static_cast<float>(cell.last_column - cell.first_column + 1);
      }
    }
    filled_ = places / static_cast<float>(grid.row_count()) / static_cast<float>(width_);
    rows_ = std::ranges::count_if(cells_in_row, [](int cells) { return cells > 1; });
    is_headed_ = grid.header_rows > 0 && cells_in_row[grid.header_rows - 1] >= width_ - 1;
    for (uint32_t row = 1; row < grid.row_count(); ++row)
      rules_ += 3 * grid.columns_ruled_above(grid.row_starts[row]) >= 2 * grid.column_count();
    of_values_ = std::count_if(columns_.begin() + 1, columns_.end(), [&](const ColumnFacts& c) {
      return c.is_mostly(c.numbers + c.signs) &&
             (c.numbers > 0 || (is_headed_ && columns_[0].signs == 0));
    });
    of_prose_ = count([](const ColumnFacts& c) { return 2 * c.prose_lines > c.lines; });
  }

  // The fewer rules there are, the more the text must show.
  bool is_table() const {
    if (rows_ == 0 || grid_.row_count() < 2 || is_chart() || is_page_of_articles()) return false;
    if (grid_.has_ruled_columns() && rules_ > 0) return is_filled_grid();
    if (!is_regular() || is_running_text() || is_crossed_by_prose()) return false;
    const bool has_header_rule =
        is_headed_ && grid_.columns_ruled_above(grid_.header_bands) == grid_.column_count();
    if (rules_ >= 2 || (has_header_rule && (rows_ > 2 || has_top_rule())))
      return of_prose_ < width_ || rules_ >= 3;
    return of_values_ > 0 ? is_table_of_values() : is_table_of_words();
  }

 private:
  ptrdiff_t count(auto holds) const { return std::ranges::count_if(columns_, holds); }

  // The cells of the body that span columns, from this one on.
  ptrdiff_t spanning(uint32_t column) const {
    return std::ranges::count_if(grid_.cells, [&](const Cell& cell) {
      return cell.first_row >= grid_.header_rows && cell.first_column >= column &&
             cell.last_column > cell.first_column;
    });
  }

  float share_aligned() const {
    float pairs = 0;
    float aligned = 0;
    for (const ColumnFacts& column : columns_) {
      pairs += static_cast<float>(std::max(0, column.cells - 1));
      aligned += static_cast<float>(column.aligned);
    }
    return pairs == 0 ? 1 : aligned / pairs;
  }

  bool has_top_rule() const {
    const float top = grid_.box.y.begin;
    return grid_.setting.flat.level.find({top, top}, grid_.box.x.grown(-2 * grid_.em)) != nullptr;
  }

  // A table may be pasted in as a picture, but the labels of a drawing are more likely.
  bool is_in_picture() const {
    const FlatPage& flat = grid_.setting.flat;
    return std::ranges::any_of(flat.pictures, [&](const Box& picture) {
      return picture.x.holds(grid_.box.x.middle()) && picture.y.holds(grid_.box.y.middle());
    });
  }

  bool is_chart() const {
    constexpr float kFull = 0.85F;
    int axes = 0;
    for (uint32_t column = 0; column < width_; ++column) {
      if (column < 2 || column + 2 >= width_) axes += is_axis(grid_, column);
    }
    if (is_in_picture() && (rows_ < 3 || filled_ < 0.75F || (rules_ == 0 && of_values_ < 2)))
      return true;
    const float least_filled = is_headed_ && rules_ > 0 ? 0.7F : kFull;
    if (axes > 0 && (filled_ < least_filled || (axes > 1 && grid_.header_rows == 0))) return true;
    // The numbers along its foot, with its legend under them.
    const std::vector<Phrase>& top = grid_.bands[0].phrases;
    if (grid_.header_rows == 0 && width_ > 2 &&
        3 * std::ranges::count_if(top, &Cues::is_number, &Phrase::cues) >= 2 * std::ssize(top) &&
        count([](const ColumnFacts& c) { return c.numbers > 1; }) == 0)
      return true;
    return 2 * count([](const ColumnFacts& c) { return c.lines <= 1; }) >= width_ &&
           filled_ < kFull && rules_ + 1 < grid_.row_count();
  }

  // A newspaper rules its columns too.
  bool is_page_of_articles() const {
    constexpr int kMostLinesInCell = 10;
    return 2 * count([](const ColumnFacts& c) {
             return 2 * c.prose_lines > c.lines && c.lines > kMostLinesInCell * (c.cells + 1);
           }) >=
           width_;
  }

  bool is_filled_grid() const {
    return (rules_ > 1 || (rows_ > 1 && of_prose_ < width_)) &&
           filled_ > (is_headed_ ? 0.2F : 0.45F) && share_aligned() >= 0.5F;
  }

  bool is_regular() const {
    const auto thin = count([](const ColumnFacts& c) { return c.cells <= 1; });
    return filled_ >= 0.4F && share_aligned() >= 0.7F && rows_ >= 2 &&
           3 * rows_ >= grid_.row_count() && (rows_ <= 3 || 2 * thin <= width_) &&
           2 * spanning(1) < rows_;
  }

  // Code, or prose whose lines are cut into rows.
  bool is_running_text() const {
    const auto code = std::ranges::count_if(grid_.cells, [&](const Cell& cell) {
      const std::string_view text = grid_.setting.text_of(*cell.phrases[0]);
      return text == "=" || text.starts_with("= ") || text.starts_with("# ") ||
             (text.size() > 1 && layout::reads_as_code(text));
    });
    const auto running_on = count(
        [](const ColumnFacts& c) { return c.running_on > 1 && c.is_mostly(c.running_on + 1); });
    return 3 * code >= rows_ + 2 || (running_on > 0 && of_values_ == 0 && !is_headed_) ||
           running_on == width_;
  }

  // Headings and long labels may run across columns too, but they start anew, and are few.
  bool is_crossed_by_prose() const {
    constexpr float kLongLine = 20;  // in heights of text
    ptrdiff_t fragments = 0;
    ptrdiff_t long_lines = 0;
    for (const Cell& cell : grid_.cells) {
      if (cell.first_row < grid_.header_rows || cell.first_column == cell.last_column) continue;
      fragments += cell.phrases[0]->cues.starts_small;
      for (const Phrase* phrase : cell.phrases)
        long_lines += phrase->x.size() > kLongLine * grid_.em;
    }
    return (rules_ == 0 && 5 * fragments >= rows_) || (long_lines > 3 && 2 * long_lines >= rows_);
  }

  bool is_form() const { return 2 * columns_[0].colons > columns_[0].cells; }

  bool is_table_of_values() const {
    if (count([](const ColumnFacts& c) { return c.letters > 0 && 3 * c.letters >= c.cells; }) > 1)
      return false;
    ptrdiff_t values = 0;
    for (const ColumnFacts& column : std::span(columns_).subspan(1))
      values += column.numbers + column.signs;
    if (3 * values < 2 * (rows_ - grid_.header_rows) || (is_form() && width_ > 2)) return false;
    if (of_values_ > 1)
      return rows_ >= (is_headed_ ? 2 : 3) && (is_headed_ || rows_ > 4 || filled_ > 0.8F);
    const bool are_formulas = columns_.back().is_mostly(columns_.back().bracketed);
    const bool is_list = width_ == 2 && columns_[0].is_mostly(columns_[0].signs);
    return rows_ >= 3 && !are_formulas && !is_list;
  }

  bool is_table_of_words() const {
    const auto lists = count([](const ColumnFacts& c) { return c.is_mostly(c.markers); });
    const auto wordy = count([&](const ColumnFacts& c) { return c.is_wordy(grid_.em); });
    const auto flush = count([](const ColumnFacts& c) { return c.is_mostly(c.flush + 1); });
    if (rows_ < 3 || filled_ <= 0.75F || 4 * spanning(0) >= rows_ || 2 * lists >= width_ ||
        is_form())
      return false;
    const bool has_bold_header = is_headed_ &&
                                 std::ranges::all_of(grid_.bands[0].phrases, &Phrase::is_bold) &&
                                 !grid_.bands[grid_.header_bands].phrases.back().is_bold;
    if (has_bold_header && !columns_[0].is_wordy(grid_.em)) return true;
    return 2 * flush >= width_ && of_prose_ == 0 &&
           (width_ > 2 ? 2 * wordy <= width_ : rows_ >= 4 && wordy == 0);
  }

  const Grid& grid_;
  const std::vector<ColumnFacts> columns_;
  const ptrdiff_t width_;
  float filled_ = 0;         // the share of places that hold text
  ptrdiff_t rows_ = 0;       // that have several cells
  ptrdiff_t rules_ = 0;      // between rows, and right across
  bool is_headed_ = false;   // nearly every column has a heading
  ptrdiff_t of_values_ = 0;  // columns, after the first
  ptrdiff_t of_prose_ = 0;
};

}  // namespace

bool is_table(const Grid& grid) { return Verdict(grid).is_table(); }

}  // namespace ocrc::sdk::tables
