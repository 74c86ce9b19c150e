// What pickle stores of each type of result.
#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/bindings.h"
#include "bindings/python/native/reading.h"

// A point is a pair (x, y).
template <>
struct nanobind::detail::type_caster<ocrc_point> {
  NB_TYPE_CASTER(ocrc_point, const_name("tuple[float, float]"))

  bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    std::array<float, 2> pair{};
    if (!try_cast(source, pair)) return false;
    value = {pair[0], pair[1]};
    return true;
  }
  static handle from_cpp(ocrc_point point, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    return nanobind::make_tuple(point.x, point.y).release();
  }
};

namespace ocrc::python {

// A cell, and the page of its file that it is on.
struct Cell : sdk::FilledCell {
  int page = 1;
};

// Whole, over all its pages.
struct Table {
  sdk::CellGrid grid;
  std::vector<int> pages;  // of each cell
};

template <typename Enum>
uint8_t& byte_of(Enum& value) {
  return reinterpret_cast<uint8_t&>(value);
}

inline auto fields(sdk::TextSpan& span) { return std::tie(span.text, span.score, span.box); }

inline auto fields(sdk::Word& word) {
  return std::tuple_cat(fields(static_cast<sdk::TextSpan&>(word)), std::tie(word.characters));
}

inline auto fields(Line& line) {
  return std::tuple_cat(fields(static_cast<sdk::TextSpan&>(line)),
                        std::tie(line.vertical, line.block, line.row, line.region, line.words,
                                 line.outline, byte_of(line.origin)));
}

inline auto fields(sdk::UnreadLine& line) {
  return std::tie(line.script, line.language, line.box, line.region);
}

inline auto fields(sdk::LinePart& part) {
  return std::tie(part.line, part.first_word, part.word_count, part.text_offset, part.text_size);
}

inline auto fields(sdk::BlockRow& row) { return std::tie(row.parts, row.text, row.opens_area); }

inline auto fields(sdk::FilledCell& cell) {
  return std::tie(cell.row, cell.column, cell.row_span, cell.column_span, cell.box, cell.parts,
                  cell.text);
}

inline auto fields(Cell& cell) {
  return std::tuple_cat(fields(static_cast<sdk::FilledCell&>(cell)), std::tie(cell.page));
}

inline auto fields(sdk::CellGrid& grid) {
  return std::tie(grid.row_count, grid.column_count, grid.header_rows, grid.repeated_rows,
                  grid.cells);
}

inline auto fields(Table& table) {
  return std::tuple_cat(fields(table.grid), std::tie(table.pages));
}

inline auto fields(sdk::Block& block) {
  return std::tuple_cat(std::tie(byte_of(block.type), block.level, block.continues, block.goes_on,
                                 block.is_continuation_note, block.is_bulleted, block.marker,
                                 block.text, block.box, block.lines, block.rows),
                        fields(block.grid));
}

inline auto fields(Reading& reading) {
  return std::tie(reading.width, reading.height, reading.turn, reading.seconds, reading.dpi,
                  reading.short_of_memory, reading.lines, reading.tree.blocks,
                  reading.tree.is_plain, reading.detail.words, reading.detail.characters,
                  reading.detail.regions, reading.unread);
}

template <typename... Fields>
std::tuple<Fields...> values_of(const std::tuple<Fields&...>& references) {
  return references;
}

template <typename Type, typename... Bases>
nb::class_<Type, Bases...> picklable_class(nb::module_& module, const char* name, const char* doc) {
  using State = decltype(values_of(fields(std::declval<Type&>())));
  return nb::class_<Type, Bases...>(module, name, doc)
      .def("__getstate__", [](Type& self) { return values_of(fields(self)); })
      .def("__setstate__",
           [](Type* self, State state) { fields(*new (self) Type) = std::move(state); });
}

template <typename Points>
nb::tuple tuple_of(const Points& points) {
  return nb::tuple(nb::cast(points));
}

}  // namespace ocrc::python
