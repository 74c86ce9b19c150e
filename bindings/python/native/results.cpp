// Lines, words and characters. They become Python objects only when they are asked for.
#include <nanobind/stl/filesystem.h>

#include "bindings/python/native/image.h"
#include "bindings/python/native/pickling.h"
#include "sdk/reading/typed_lines.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;
using sdk::TextSpan;
using sdk::Word;

nb::str describe(nb::pointer_and_handle<TextSpan> span) {
  return nb::str("{}(text={!r}, score={:.3f})")
      .format(span.h.type().attr("__name__"), span.p->text, span.p->score);
}

std::string text_of(const Reading& reading) {
  std::string text = sdk::text_of(reading.tree);
  if (!text.empty()) text.pop_back();
  return text;
}

sdk::Page page_of(const Reading& reading, const std::filesystem::path& file, int number) {
  return {.file = file.string(),
          .number = number,
          .width = reading.width,
          .height = reading.height,
          .turn = reading.turn,
          .lines = reading.lines,
          .unread = reading.unread,
          .short_of_memory = reading.short_of_memory};
}

// Only a format that shows the picture needs `image`.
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
    const auto writer = sdk::make_writer(choices.format(), reading.detail, {},
                                         [&](std::string_view bytes) { document += bytes; });
    writer->add(writer->render(page, reading.tree), reading.tree, number);
    writer->finish();
  }
  return nb::bytes(document.data(), document.size());
}

}  // namespace

void add_results(nb::module_& module) {
  picklable_class<TextSpan>(module, "Span", "A piece of text, with its score and its box.")
      .def_ro("text", &TextSpan::text)
      .def_ro("score", &TextSpan::score)
      .def_prop_ro("box", [](const TextSpan& span) { return tuple_of(span.box); })
      .def("__repr__", describe);
  picklable_class<Word, TextSpan>(module, "Word", "What lies between spaces.")
      .def_ro("characters", &Word::characters);
  picklable_class<Line, TextSpan>(module, "Line", "A line of text.")
      .def_prop_ro("outline",
                   [](const Line& line) {
                     return line.outline.empty() ? tuple_of(line.box) : tuple_of(line.outline);
                   })
      .def_ro("vertical", &Line::vertical)
      .def_ro("block", &Line::block)
      .def_ro("row", &Line::row)
      .def_ro("region", &Line::region)
      .def_prop_ro(
          "origin",
          [](const Line& line) { return line.origin == sdk::Origin::kFile ? "file" : "pixels"; })
      .def_ro("words", &Line::words);
  using sdk::UnreadLine;
  picklable_class<UnreadLine>(module, "UnreadLine",
                              "A line in a script that the model cannot read.")
      .def_ro("script", &UnreadLine::script)
      .def_ro("language", &UnreadLine::language)
      .def_prop_ro("box", [](const UnreadLine& line) { return tuple_of(line.box); })
      .def_ro("region", &UnreadLine::region)
      .def("__repr__", [](const UnreadLine& line) { return "UnreadLine(" + line.tag() + ")"; });
  picklable_class<Reading>(module, "Reading", "")
      .def_ro("width", &Reading::width)
      .def_ro("height", &Reading::height)
      .def_ro("turn", &Reading::turn)
      .def_ro("seconds", &Reading::seconds)
      .def_ro("lines", &Reading::lines)
      .def_ro("unread", &Reading::unread)
      .def_prop_ro("text", text_of)
      .def_ro("short_of_memory", &Reading::short_of_memory)
      .def_prop_ro("blocks",
                   [](const Reading& self) {
                     return self.tree.is_plain ? std::vector<sdk::Block>() : self.tree.blocks;
                   })
      .def("document", document_of, "choices"_a, "file"_a, "number"_a, "image"_a.none());
}

}  // namespace ocrc::python
