// Lines, words and characters. They become Python objects only when they are asked for.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/image.h"
#include "bindings/python/native/reading.h"
#include "sdk/reading/typed_lines.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;
using sdk::TextSpan;
using sdk::Word;

nb::tuple box_of(const TextSpan& span) {
  const auto corner = [&](int i) { return nb::make_tuple(span.box[i].x, span.box[i].y); };
  return nb::make_tuple(corner(0), corner(1), corner(2), corner(3));
}

nb::str describe(nb::pointer_and_handle<TextSpan> span) {
  return nb::str("{}(text={!r}, score={:.3f})")
      .format(span.h.type().attr("__name__"), span.p->text, span.p->score);
}

// What pickle stores of each type.
auto fields(TextSpan& span) {
  auto& [a, b, c, d] = span.box;
  return std::tie(span.text, span.score, a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
}

auto fields(Word& word) {
  return std::tuple_cat(fields(static_cast<TextSpan&>(word)), std::tie(word.characters));
}

auto fields(Line& line) {
  return std::tuple_cat(fields(static_cast<TextSpan&>(line)),
                        std::tie(line.vertical, line.block, line.row, line.region, line.words,
                                 reinterpret_cast<uint8_t&>(line.origin)));
}

auto fields(Reading& reading) {
  return std::tie(reading.width, reading.height, reading.turn, reading.seconds, reading.dpi,
                  reading.lines, reading.detail.words, reading.detail.characters,
                  reading.detail.regions);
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

std::string text_of(const Reading& reading) {
  std::string text;
  for (const Line& line : reading.lines) text.append(line.text).push_back('\n');
  if (!text.empty()) text.pop_back();
  return text;
}

sdk::Page page_of(const Reading& reading, const std::filesystem::path& file, int number) {
  return {.file = file.string(),
          .number = number,
          .width = reading.width,
          .height = reading.height,
          .turn = reading.turn,
          .lines = reading.lines};
}

std::string json_of(const Reading& reading, const std::filesystem::path& file, int number) {
  std::string row = sdk::json_rows(reading.detail).page(page_of(reading, file, number));
  row.pop_back();  // its line end
  return row;
}

// In any format but JSON. Only one that shows the picture needs `image`.
nb::bytes document_of(const Reading& reading, const sdk::ReadChoices& choices,
                      const std::filesystem::path& file, int number, const Image* image) {
  std::string document;
  {
    const Unlocked unlocked;
    sdk::Page page = page_of(reading, file, number);
    if (reading.dpi) page.dpi = {(*reading.dpi)[0], (*reading.dpi)[1]};
    if (image != nullptr && image->file.opened && image->decoded) {
      const sdk::Page source = sdk::page_of(*image->file.opened, image->index, *image->decoded);
      page.from_pdf = source.from_pdf;
      page.page_count = source.page_count;
      page.pdf_content = source.pdf_content;
      page.replaces_hidden_text = choices.ocr == sdk::kOcrAlways;
      if (page.from_pdf && page.replaces_hidden_text) {
        page.typed_words = sdk::visible_words(
            image->file.opened->pdf()->load(sdk::PdfFile::kText, image->index, page.file, {}));
      }
      page.picture = source.picture;
      page.scan = source.scan;
      page.alone = true;
    } else if (image != nullptr) {
      page.picture = [&] { return sdk::store_picture({}, as_decoded(*image).image()); };
    }
    const auto writer =
        sdk::make_writer(choices.format(), {}, [&](std::string_view bytes) { document += bytes; });
    writer->add(writer->render(page), number);
    writer->finish();
  }
  return nb::bytes(document.data(), document.size());
}

}  // namespace

void add_results(nb::module_& module) {
  picklable_class<TextSpan>(module, "Span", "A piece of text, with its score and its box.")
      .def_ro("text", &TextSpan::text)
      .def_ro("score", &TextSpan::score)
      .def_prop_ro("box", box_of)
      .def("__repr__", describe);
  picklable_class<Word, TextSpan>(module, "Word", "What lies between spaces.")
      .def_ro("characters", &Word::characters);
  picklable_class<Line, TextSpan>(module, "Line", "A line of text.")
      .def_ro("vertical", &Line::vertical)
      .def_ro("block", &Line::block)
      .def_ro("row", &Line::row)
      .def_ro("region", &Line::region)
      .def_prop_ro(
          "origin",
          [](const Line& line) { return line.origin == sdk::Origin::kFile ? "file" : "pixels"; })
      .def_ro("words", &Line::words);
  picklable_class<Reading>(module, "Reading", "")
      .def_ro("width", &Reading::width)
      .def_ro("height", &Reading::height)
      .def_ro("turn", &Reading::turn)
      .def_ro("seconds", &Reading::seconds)
      .def_ro("lines", &Reading::lines)
      .def_prop_ro("text", text_of)
      .def("json", json_of)
      .def("document", document_of, "choices"_a, "file"_a, "number"_a, "image"_a.none());
}

}  // namespace ocrc::python
