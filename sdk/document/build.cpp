// Lists the passes that find a page's blocks, and makes the tree from what they leave.
#include "sdk/document/draft.h"
#include "sdk/document/joining.h"
#include "sdk/document/linker.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

using layout::Draft;
using layout::kIndent;
using layout::Passage;
using layout::Row;

// In font sizes.
constexpr float kFullRow = 4;  // the most room that one leaves
constexpr float kLongRow = 14;

std::string text_of(const TableCell& cell, const Page& page, LineJoiner& joiner) {
  std::string text;
  const Line* last = nullptr;
  for (const LinePart& part : cell.parts) {
    const Line& line = page.lines[part.line];
    const std::string piece =
        printable(std::string_view(line.text).substr(part.text_offset, part.text_size));
    const bool is_beside = last != nullptr && distance(last->box[1], line.box[0]) <
                                                  distance(last->box[3], line.box[0]);
    is_beside ? void(text.append(1, ' ').append(piece)) : joiner.append(text, piece);
    last = &line;
  }
  return text;
}

Passage passage_of(const Table& table, const Draft& draft, LineJoiner& joiner) {
  Block block{.type = BlockType::kTable,
              .box = table.box,
              .rows = std::vector<BlockRow>(table.row_count),
              .grid = {table.row_count, table.column_count, table.header_rows}};
  block.grid.cells.reserve(table.cells.size());
  std::vector<uint32_t> tabs(table.row_count);
  for (const TableCell& cell : table.cells) {
    const FilledCell& filled =
        block.grid.cells.emplace_back(cell, text_of(cell, draft.page, joiner));
    if (cell.parts.empty()) continue;
    BlockRow& row = block.rows[cell.row];
    row.parts.insert(row.parts.end(), cell.parts.begin(), cell.parts.end());
    row.text.append(cell.column - std::exchange(tabs[cell.row], cell.column), '\t')
        .append(filled.text);
  }
  for (uint32_t i = 0; i < table.row_count; ++i) {
    block.rows[i].text.append(table.column_count - 1 - tabs[i], '\t');
  }
  std::erase_if(block.rows, [](const BlockRow& row) { return row.parts.empty(); });
  return {.block = std::move(block), .place = draft.place_of(table.box)};
}

// A table stands where its first line is read. A figure stands before the text just under it, or
// else after the text just over it.
void insert(Draft& draft, std::vector<Passage> figures, std::vector<Passage> tables,
            const std::vector<Table>& found) {
  std::vector<std::pair<float, Passage*>> order;
  for (Passage& text : draft.passages) order.emplace_back(text.rows[0].lines[0], &text);
  for (size_t i = 0; i < tables.size(); ++i) order.emplace_back(found[i].lines[0], &tables[i]);
  const size_t anchors = order.size();
  std::ranges::sort(figures, {},
                    [](const Passage& one) { return std::pair(one.place.top, one.place.left); });
  for (Passage& figure : figures) {
    float nearest = Area::kFar;
    float place = -1;
    for (const auto& [line, other] : std::span(order).first(anchors)) {
      const bool is_under = other->place.centre().y > figure.place.centre().y;
      const float gap = std::max(0.0F, is_under ? other->place.top - figure.place.bottom
                                                : figure.place.top - other->place.bottom);
      const float far =
          (is_under ? gap : 2 * gap + 2 * draft.body_size) +
          (layout::overlap_of(other->place, figure.place) > 0 ? 0 : draft.sheet.height());
      if (far >= nearest) continue;
      nearest = far;
      place = line + (is_under ? -0.25F : 0.25F);
    }
    order.emplace_back(place, &figure);
  }
  std::ranges::stable_sort(order, {}, &std::pair<float, Passage*>::first);
  std::vector<Passage> all;
  all.reserve(order.size());
  for (const auto& [place, passage] : order) all.push_back(std::move(*passage));
  draft.passages = std::move(all);
}

bool is_indented(const Row& row) { return row.box.left > row.margin + kIndent * row.size; }

Opening opening_of(const Passage& passage) {
  const Row& first = passage.rows[0];
  if (first.has_gap || first.marker.family != layout::Marker::kNone) return Opening::kFresh;
  if (layout::starts_in_lower_case(first.text)) return Opening::kLowerCase;
  if (passage.rows.size() > 1 ? first.box.left > passage.rows[1].box.left + kIndent * first.size
                              : is_indented(first)) {
    return Opening::kFresh;
  }
  return first.is_wrapped                                                ? Opening::kFlush
         : passage.rows.size() == 1 && layout::ends_sentence(first.text) ? Opening::kPlain
                                                                         : Opening::kFresh;
}

Ending ending_of(const Passage& passage) {
  const Row& last = passage.rows.back();
  if (last.has_gap) return Ending::kClosed;
  const bool is_prose = passage.rows.size() > 1
                            ? passage.rows.end()[-2].is_wrapped
                            : last.is_justified || last.box.width() > kLongRow * last.size;
  const float room = (last.edge - last.box.right) / last.size;
  if (!layout::ends_sentence(last.text)) {
    return is_prose && room < kFullRow ? Ending::kOpen
           : is_prose                  ? Ending::kLoose
                                       : Ending::kClosed;
  }
  // Only where paragraphs are indented does the lack of an indent say anything.
  const bool indents = passage.rows.size() > 1 &&
                       passage.rows[0].box.left > passage.rows[1].box.left + kIndent * last.size;
  return is_prose && indents && room < 1 ? Ending::kFullStop : Ending::kClosed;
}

std::string text_of(const Passage& passage, LineJoiner& joiner) {
  if (passage.is(BlockType::kCode)) return layout::code_of(passage.rows);
  std::string text;
  bool goes_on = true;
  size_t marker = passage.is(BlockType::kItem) ? passage.rows[0].marker.size : 0;
  for (const Row& row : passage.rows) {
    std::string_view own = std::string_view(row.text).substr(std::exchange(marker, 0));
    own.remove_prefix(std::min(own.find_first_not_of(" \t"), own.size()));
    goes_on ? joiner.append(text, own) : void(text.append(1, '\n').append(own));
    goes_on = row.is_wrapped || text.empty() || passage.is(BlockType::kHeading) ||
              passage.is(BlockType::kCaption);
  }
  return text;
}

Block block_of(Passage& passage, const Draft& draft, LineJoiner& joiner) {
  Block& block = passage.block;
  if (!passage.is(BlockType::kTable)) block.box = draft.box_of(passage.place);
  if (passage.is(BlockType::kFigure)) {
    for (const BlockRow& row : block.rows)
      block.text.append(block.text.empty() ? "" : "\n").append(row.text);
  }
  if (passage.rows.empty()) return std::move(block);
  const float side = std::max(draft.sheet.width(), draft.sheet.height());
  BlockLooks& looks = block.looks;
  looks.size = passage.size / side;
  looks.left = passage.rows[0].box.left / side;
  looks.top = (passage.place.top - draft.sheet.top) / side;
  looks.is_typed = passage.rows[0].is_typed;
  looks.is_bold = passage.is_bold;
  looks.opening = opening_of(passage);
  looks.ending = ending_of(passage);
  block.text = text_of(passage, joiner);
  block.rows.reserve(passage.rows.size());
  for (Row& row : passage.rows) block.rows.push_back(block_row_of(row, draft.page));
  return std::move(block);
}

// Joins each paragraph to its rest in the next column, or beyond a figure.
std::vector<Block> blocks_of(Draft& draft, LineJoiner& joiner) {
  std::vector<Block> blocks;
  blocks.reserve(draft.passages.size());
  Block* open = nullptr;  // the last of the running text
  Area open_place;
  const Row* last_row = nullptr;
  bool is_interrupted = false;
  for (Passage& passage : draft.passages) {
    Block block = block_of(passage, draft, joiner);
    if (is_aside(block) || passage.is(BlockType::kTable) ||
        block.looks.margin == InMargin::kApart) {
      is_interrupted = is_interrupted || !(passage.is(BlockType::kFurniture) ||
                                           block.looks.margin == InMargin::kApart);
      blocks.push_back(std::move(block));
      continue;
    }
    const Row& first = passage.rows[0];
    const bool has_moved =
        open != nullptr && first.region == last_row->region &&
        first.quarters == last_row->quarters &&
        (is_interrupted
             ? block.looks.opening == Opening::kLowerCase || open->looks.ending == Ending::kOpen
             : first.box.top < last_row->box.top && first.box.left > last_row->box.left);
    if (has_moved && is_one_paragraph(*open, block)) {
      joiner.append(open->text, block.text);
      block.rows[0].opens_area = true;
      std::ranges::move(block.rows, std::back_inserter(open->rows));
      open->looks.ending = block.looks.ending;
      open_place.add(passage.place);
      open->box = draft.box_of(open_place);
    } else {
      open = &blocks.emplace_back(std::move(block));
      open_place = passage.place;
    }
    last_row = &passage.rows.back();
    is_interrupted = false;
  }
  return blocks;
}

std::shared_ptr<PageEnds> ends_of(const Draft& draft, std::vector<Table> tables) {
  const Page& page = draft.page;
  auto ends = std::make_shared<PageEnds>(page.number, draft.has_prose());
  if (tables.empty()) return ends;
  ends->last_table = end_of(tables.back(), page);
  ends->table_text = {.width = page.width, .height = page.height, .turn = page.turn};
  ends->table_text.lines.resize(tables[0].lines.back() + 1);
  for (const uint32_t line : tables[0].lines) {
    static_cast<TextSpan&>(ends->table_text.lines[line]) = page.lines[line];
    ends->table_text.lines[line].font_weight = page.lines[line].font_weight;
  }
  ends->first_table = std::move(tables[0]);
  return ends;
}

}  // namespace

LinePart whole_line(const Page& page, uint32_t index) {
  const Line& line = page.lines[index];
  return {index, 0, static_cast<uint32_t>(line.words.size()), 0,
          static_cast<uint32_t>(line.text.size())};
}

std::vector<uint32_t> lines_in(const std::vector<LinePart>& parts) {
  std::vector<uint32_t> lines;
  for (const LinePart& part : parts) {
    if (lines.empty() || lines.back() != part.line) lines.push_back(part.line);
  }
  return lines;
}

PageTree build_tree(const Page& page) {
  Draft draft{page};
  LineJoiner joiner(page.lines);
  measure_lines(draft);
  std::vector<Table> found = find_tables(page);
  std::vector<Passage> tables;
  for (const Table& table : found) {
    for (const uint32_t line : table.lines) draft.lines[line].is_taken = true;
    tables.push_back(passage_of(table, draft, joiner));
    tables.back().block.lines = table.lines;
  }
  measure_body(draft);
  std::vector<Passage> figures = take_figures(draft, found);
  gather_rows(draft);
  mark_code(draft);
  mark_formulas(draft);
  split_into_passages(draft);
  insert(draft, std::move(figures), std::move(tables), found);
  mark_captions(draft);
  mark_footnotes(draft);
  mark_furniture(draft);
  gather_labels(draft);
  mark_headings_and_items(draft);

  PageTree tree{blocks_of(draft, joiner), false, ends_of(draft, std::move(found))};
  for (Block& block : tree.blocks) {
    if (block.type == BlockType::kTable) continue;
    for (const BlockRow& row : block.rows) {
      for (const LinePart& part : row.parts) block.lines.push_back(part.line);
    }
  }
  return tree;
}

PageTree plain_tree(const Page& page) {
  PageTree tree;
  for (uint32_t i = 0; i < page.lines.size(); ++i) {
    const Line& line = page.lines[i];
    if (i == 0 || line.block != page.lines[i - 1].block) tree.blocks.emplace_back();
    Block& block = tree.blocks.back();
    block.rows.push_back({{whole_line(page, i)}, printable(line.text)});
    block.text.append(block.rows.size() == 1 ? "" : "\n").append(block.rows.back().text);
  }
  return tree;
}

}  // namespace ocrc::sdk
