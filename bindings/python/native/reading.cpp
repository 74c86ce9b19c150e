// Reads one page, or a list of crops, on the caller's thread.
#include "bindings/python/native/reading.h"

#include <nanobind/stl/vector.h>

#include "bindings/python/native/engine.h"
#include "bindings/python/native/image.h"
#include "sdk/document/linker.h"
#include "sdk/reading/unread.h"

namespace ocrc::python {
namespace {

using sdk::ReadChoices;

Result read_images(const sdk::Session& session, sdk::Images images, const ReadChoices& choices) {
  return sdk::blaming_the_page("",
                               [&] { return sdk::read_images(session.engine(), images, choices); });
}

Reading read_sheet(const Engine& engine, sdk::Sheet sheet, const ReadChoices& choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  sdk::PageWork work(
      std::make_shared<sdk::Recipe>(sdk::Recipe{
          .read = std::bind_front(read_images, std::cref(*session)), .choices = choices}),
      {std::move(sheet)});
  work.decode();
  sdk::Outcome outcome;
  work.read({&outcome, 1});
  if (!outcome.tree.is_plain) sdk::settle(outcome.tree);
  return reading_of(std::move(outcome), choices);
}

Reading read(const Engine& engine, const Image& image, const ReadChoices& choices) {
  Reading reading = read_sheet(engine, {.input = {.pixels = image.pixels}}, choices);
  if (const auto dpi = image.decoded ? image.decoded->dpi() : std::nullopt)
    reading.dpi = {dpi->x, dpi->y};
  return reading;
}

Reading read_page(const Engine& engine, const File& file, int index, const ReadChoices& choices) {
  return read_sheet(engine, {.input = {.file = file.opened}, .index = index}, choices);
}

Reading recognize(const Engine& engine, const std::vector<const Image*>& images,
                  ReadChoices choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  std::vector<ocrc_image> crops;
  for (const Image* image : images) crops.push_back(image->pixels);
  choices.recognize_only = true;
  const Result result = read_images(*session, crops, choices);
  sdk::Page all;
  sdk::add_result(all, result.get(), 0);
  const std::string message = sdk::describe_unread(all);
  return reading_of(
      {.lines = std::move(all.lines), .unread = all.unread, .unread_message = message}, choices);
}

}  // namespace

Reading reading_of(sdk::Outcome outcome, const ReadChoices& choices) {
  sdk::warn_of_new_scripts(outcome);
  Reading reading{.width = outcome.width,
                  .height = outcome.height,
                  .turn = outcome.turn,
                  .seconds = outcome.read_us / 1e6,
                  .short_of_memory = outcome.short_of_memory,
                  .lines = std::move(outcome.lines),
                  .unread = std::move(outcome.unread),
                  .tree = std::move(outcome.tree),
                  .detail = sdk::json_detail(choices)};
  if (outcome.dpi) reading.dpi = {outcome.dpi->x, outcome.dpi->y};
  // The tree needed them.
  if (!reading.detail.words) {
    for (Line& line : reading.lines) line.words = std::vector<sdk::Word>();
  }
  return reading;
}

void add_reading(nb::module_& module) {
  module.def("read", read);
  module.def("read_page", read_page);
  module.def("recognize", recognize);
}

}  // namespace ocrc::python
