// Blocks, tables and cells, and what several pages make together.
#include "bindings/python/native/pickling.h"

namespace ocrc::python {
namespace {

using sdk::Block;
using sdk::FilledCell;
using Readings = std::vector<const Reading*>;

void add_rows(const sdk::CellGrid& grid, uint32_t first_row, int page, Table& table) {
  for (const FilledCell& cell : grid.cells) {
    if (cell.row < first_row) continue;
    table.grid.cells.push_back(cell);
    table.grid.cells.back().row += table.grid.row_count - first_row;
    table.pages.push_back(page);
  }
  table.grid.row_count += grid.row_count - first_row;
}

std::vector<Table> tables_of(const Readings& readings, const std::vector<int>& numbers) {
  std::vector<Table> tables;
  bool is_open = false;
  for (size_t i = 0; i < readings.size(); ++i) {
    for (const Block& block : readings[i]->tree.blocks) {
      if (block.type != sdk::BlockType::kTable) continue;
      const bool joins = std::exchange(is_open, block.goes_on) && block.continues &&
                         tables.back().grid.column_count == block.grid.column_count;
      if (!joins) tables.push_back({{0, block.grid.column_count, block.grid.header_rows}});
      add_rows(block.grid, joins ? block.grid.repeated_rows : 0, numbers.at(i), tables.back());
    }
  }
  return tables;
}

// In a format that needs only the trees.
std::string written(const Readings& readings, const sdk::ReadChoices& choices) {
  std::string text;
  const auto writer =
      sdk::make_writer(choices.format(), {}, {}, [&](std::string_view bytes) { text += bytes; });
  int place = 0;
  for (const Reading* reading : readings) {
    writer->add(writer->render({}, reading->tree), reading->tree, ++place);
  }
  writer->finish();
  return text;
}

std::vector<std::vector<std::string>> rows_of(const Table& table) {
  std::vector<std::vector<std::string>> rows;
  sdk::for_each_row(table.grid, 0, [&](uint32_t /*row*/, std::span<const std::string_view> texts) {
    rows.emplace_back(texts.begin(), texts.end());
  });
  return rows;
}

std::vector<Cell> cells_of(const Table& table) {
  std::vector<Cell> cells;
  cells.reserve(table.pages.size());
  for (size_t i = 0; i < table.pages.size(); ++i)
    cells.push_back({table.grid.cells[i], table.pages[i]});
  return cells;
}

std::string csv_of(const Table& table) {
  std::string csv;
  sdk::append_as_csv(csv, table.grid, 0);
  return csv;
}

std::string text_of(const Block& block) {
  if (block.type != sdk::BlockType::kTable) return block.text;
  std::string text;
  for (const sdk::BlockRow& row : block.rows)
    text.append(text.empty() ? "" : "\n").append(row.text);
  return text;
}

}  // namespace

void add_documents(nb::module_& module) {
  picklable_class<sdk::LinePart>(module, "_LinePart", "");
  picklable_class<sdk::BlockRow>(module, "_BlockRow", "");
  picklable_class<FilledCell>(module, "_FilledCell", "")
      .def_ro("text", &FilledCell::text)
      .def_ro("row", &FilledCell::row)
      .def_ro("column", &FilledCell::column)
      .def_ro("row_span", &FilledCell::row_span)
      .def_ro("column_span", &FilledCell::column_span)
      .def_prop_ro("box", [](const FilledCell& cell) { return tuple_of(cell.box); })
      .def_prop_ro("lines", [](const FilledCell& cell) { return sdk::lines_in(cell.parts); });
  picklable_class<Cell, FilledCell>(module, "Cell", "A cell of a table.")
      .def_ro("page", &Cell::page)
      .def("__repr__", [](const Cell& cell) {
        return nb::str("Cell(row={}, column={}, text={!r})")
            .format(cell.row, cell.column, cell.text);
      });
  picklable_class<Table>(module, "Table", "Rows and columns of cells.")
      .def_prop_ro("rows", rows_of)
      .def_prop_ro("cells", cells_of)
      .def_prop_ro("header_rows", [](const Table& table) { return table.grid.header_rows; })
      .def("to_csv", csv_of)
      .def("__repr__", [](const Table& table) {
        return nb::str("<Table: {} rows, {} columns>")
            .format(table.grid.row_count, table.grid.column_count);
      });
  picklable_class<Block>(module, "Block", "A heading, a paragraph, a table or the like.")
      .def_prop_ro("type", [](const Block& block) { return std::string(name_of(block.type)); })
      .def_prop_ro("text", text_of)
      .def_ro("level", &Block::level)
      .def_ro("marker", &Block::marker)
      .def_ro("continues", &Block::continues)
      .def_prop_ro("box", [](const Block& block) { return tuple_of(block.box); })
      .def_ro("lines", &Block::lines)
      .def("__repr__", [](const Block& block) {
        return nb::str("Block(type={!r}, text={!r})")
            .format(std::string(name_of(block.type)), text_of(block));
      });
  module.def("tables_of", tables_of);
  module.def("written", written);
}

}  // namespace ocrc::python
