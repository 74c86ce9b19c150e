#include "sdk/document/tables/table.h"

#include "sdk/document/tables/extents.h"
#include "sdk/document/tables/grid.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

using namespace tables;

// Words stand from left to right, which is not the order of their text in every script.
void add_parts(const Phrase& phrase, const Setting& setting, std::vector<LinePart>& parts) {
  const auto first = std::ssize(parts);
  for (const Token& token : setting.tokens_of(phrase)) parts.push_back(token.part);
  if (phrase.words() == 1) return;
  const std::span added = std::span(parts).subspan(first);
  if (starts_right_to_left(setting.text_of(phrase))) std::ranges::reverse(added);
  auto kept = added.begin();
  for (auto next = added.begin(); next != added.end(); ++kept) {
    const uint32_t line = next->line;
    const auto end =
        std::find_if(next, added.end(), [&](LinePart part) { return part.line != line; });
    std::ranges::sort(next, end, {}, &LinePart::text_offset);
    for (*kept = *next++; next != end; ++next) {
      if (next->text_offset > kept->text_offset + kept->text_size + 1) {
        *++kept = *next;
        continue;
      }
      kept->text_size = next->text_offset + next->text_size - kept->text_offset;
      kept->word_count = next->first_word + next->word_count - kept->first_word;
    }
  }
  parts.resize(first + (kept - added.begin()));
}

std::vector<float> column_edges(const Grid& grid) {
  std::vector<float> edges{grid.box.x.begin};
  for (const Border& border : grid.borders) edges.push_back(border.at);
  edges.push_back(grid.box.x.end);
  return edges;
}

std::vector<float> row_edges(const Grid& grid) {
  std::vector<float> edges{grid.box.y.begin};
  for (uint32_t row = 1; row < grid.row_count(); ++row) {
    const uint32_t band = grid.row_starts[row];
    const Interval between{grid.bands[band - 1].y.middle(), grid.bands[band].y.middle()};
    const std::span rules = grid.setting.flat.level.within(between);
    const auto rule = std::ranges::find_if(
        rules, [&](const Rule& rule) { return rule.along.overlap(grid.box.x) > grid.em; });
    edges.push_back(rule == rules.end() ? between.middle() : rule->at);
  }
  edges.push_back(grid.box.y.end);
  return edges;
}

Table table_of(const Grid& grid) {
  const FlatPage& flat = grid.setting.flat;
  const auto quad_of = [&](Interval x, Interval y) {
    Quad quad{{{x.begin, y.begin}, {x.end, y.begin}, {x.end, y.end}, {x.begin, y.end}}};
    for (ocrc_point& corner : quad) corner = flat.flattening.to_picture(corner);
    return quad;
  };
  Table table{.box = quad_of(grid.box.x, grid.box.y),
              .row_count = grid.row_count(),
              .column_count = grid.column_count(),
              .header_rows = grid.header_rows};
  const std::vector<float> xs = column_edges(grid);
  const std::vector<float> ys = row_edges(grid);
  const ocrc_point size{static_cast<float>(flat.page.width), static_cast<float>(flat.page.height)};
  const float width = std::max(1.0F, flat.page.turn % 180 == 0 ? size.x : size.y);
  const float middle = flat.flattening.from_picture(halfway({}, size)).x;
  for (const float x : xs) table.column_borders.push_back(0.5F + (x - middle) / width);

  std::vector<const Cell*> owners(size_t{table.row_count} * table.column_count);
  for (const Cell& cell : grid.cells) {
    for (size_t row = cell.first_row; row <= cell.last_row; ++row)
      std::fill_n(&owners[row * table.column_count + cell.first_column],
                  cell.last_column - cell.first_column + 1, &cell);
  }
  table.cells.reserve(owners.size());
  for (uint32_t place = 0; place < owners.size(); ++place) {
    TableCell cell{.row = place / table.column_count, .column = place % table.column_count};
    if (const Cell* owner = owners[place]) {
      if (owner->first_row != cell.row || owner->first_column != cell.column) continue;
      cell.row_span += owner->last_row - owner->first_row;
      cell.column_span += owner->last_column - owner->first_column;
      for (const Phrase* phrase : owner->phrases) add_parts(*phrase, grid.setting, cell.parts);
    }
    cell.box = quad_of({xs[cell.column], xs[cell.column + cell.column_span]},
                       {ys[cell.row], ys[cell.row + cell.row_span]});
    for (const LinePart& part : cell.parts) table.lines.push_back(part.line);
    table.cells.push_back(std::move(cell));
  }
  std::ranges::sort(table.lines);
  table.lines.erase(std::ranges::unique(table.lines).begin(), table.lines.end());
  return table;
}

// Marks the table's lines as taken, and gives it the leaders and typed rules among them.
void take_lines(Table& table, const Box& box, FlatPage& flat) {
  const auto count = std::ssize(table.lines);
  for (Strip& strip : flat.strips_within(box.y.grown(flat.em))) {
    const std::string& text = flat.page.lines[strip.line].text;
    if (std::binary_search(table.lines.begin(), table.lines.begin() + count, strip.line)) {
      strip.is_taken = true;
    } else if (!strip.is_taken && box.x.holds(strip.x.middle()) &&
               box.y.grown(flat.em / 4).holds(strip.y.middle()) &&
               (is_typed_rule(text) || text.find_first_not_of(". ·…") == text.npos)) {
      strip.is_taken = true;
      table.lines.push_back(strip.line);
    }
  }
  std::ranges::sort(table.lines.begin() + count, table.lines.end());
  std::ranges::inplace_merge(table.lines, table.lines.begin() + count);
}

void add_tables(const Lane& lane, const Setting& setting, FlatPage& flat,
                std::vector<Table>& tables) {
  for (const Extent& extent : extents_in(lane, setting)) {
    std::optional<Grid> grid = set_in_columns(setting, extent.bands, extent.box);
    if (!grid) continue;
    find_header(*grid);
    find_rows(*grid);
    find_cells(*grid);
    if (is_table(*grid)) take_lines(tables.emplace_back(table_of(*grid)), grid->box, flat);
  }
}

void search(std::vector<Lane> lanes, FlatPage& flat, std::vector<Table>& tables) {
  // Lanes may overlap without end, as on a drawing, so the text is gone through only so many times.
  constexpr size_t kMostPasses = 20;
  size_t seen = 0;
  for (Lane& lane : lanes) {
    const std::vector<const Strip*> strips = strips_in(lane, flat);
    if ((seen += strips.size()) > kMostPasses * flat.strips.size()) return;
    add_tables(lane, Setting(flat, strips), flat, tables);
  }
}

}  // namespace

std::vector<Table> find_tables(const Page& page) {
  std::vector<Table> tables;
  FlatPage flat(page);
  if (flat.strips.size() < 2) return tables;
  search(ruled_lanes(flat), flat, tables);
  search(open_lanes(flat), flat, tables);
  std::ranges::sort(tables, {}, [](const Table& table) { return table.lines[0]; });
  return tables;
}

}  // namespace ocrc::sdk
