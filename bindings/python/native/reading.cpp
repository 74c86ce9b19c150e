// Reads one page, or a list of crops, on the caller's thread.
#include "bindings/python/native/reading.h"

#include <nanobind/stl/vector.h>

#include "bindings/python/native/engine.h"
#include "bindings/python/native/image.h"

namespace ocrc::python {
namespace {

using sdk::ReadChoices;

Result read_images(const sdk::Session& session, sdk::Images images, const ReadChoices& choices) {
  return sdk::blaming_the_page("",
                               [&] { return sdk::read_images(session.engine(), images, choices); });
}

Reading read(const Engine& engine, const Image& image, const ReadChoices& choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  return reading_of({.width = image.pixels.width,
                     .height = image.pixels.height,
                     .dpi = image.decoded ? image.decoded->dpi() : std::nullopt,
                     .result = read_images(*session, {&image.pixels, 1}, choices)},
                    choices);
}

Reading read_page(const Engine& engine, const File& file, int index, const ReadChoices& choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  sdk::PageWork work(
      std::make_shared<sdk::Recipe>(sdk::Recipe{
          .read = std::bind_front(read_images, std::cref(*session)), .choices = choices}),
      {{.input = {.file = file.opened}, .index = index}});
  work.decode();
  sdk::Outcome outcome;
  work.read({&outcome, 1});
  return reading_of(std::move(outcome), choices);
}

Reading recognize(const Engine& engine, const std::vector<const Image*>& images,
                  ReadChoices choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  std::vector<ocrc_image> crops;
  for (const Image* image : images) crops.push_back(image->pixels);
  choices.recognize_only = true;
  return reading_of({.result = read_images(*session, crops, choices)}, choices);
}

}  // namespace

Reading reading_of(sdk::Outcome outcome, const ReadChoices& choices) {
  Reading reading{.width = outcome.width,
                  .height = outcome.height,
                  .turn = outcome.turn,
                  .lines = std::move(outcome.lines),
                  .detail = sdk::json_detail(choices)};
  if (outcome.dpi) reading.dpi = {outcome.dpi->x, outcome.dpi->y};
  if (const ocrc_result* result = outcome.result.get()) {
    reading.turn = ocrc_result_turn(result);
    reading.seconds = ocrc_result_statistics(result)->total_us / 1e6;
    reading.lines = sdk::lines_of(result, 0);
  }
  return reading;
}

void add_reading(nb::module_& module) {
  module.def("read", read);
  module.def("read_page", read_page);
  module.def("recognize", recognize);
}

}  // namespace ocrc::python
