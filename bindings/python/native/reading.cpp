// Reads text, with the options of `ocrc read`.
#include "bindings/python/native/reading.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/engine.h"
#include "bindings/python/native/image.h"
#include "sdk/options/read_options.h"

namespace ocrc::python {
namespace {

using sdk::ReadChoices;

void set_regions(ReadChoices& choices, const std::vector<std::array<uint32_t, 4>>& regions) {
  choices.regions.clear();
  for (const auto& [left, top, width, height] : regions) {
    choices.regions.push_back({left, top, width, height});
  }
}

Reading reading_of(Result result, const ReadChoices& choices) {
  std::vector<Line> lines;
  lines.reserve(ocrc_result_line_count(result.get()));
  for (sdk::Line& line : sdk::lines_of(result.get(), 0)) {
    const uint32_t region = ocrc_result_line(result.get(), lines.size())->region;
    lines.push_back({std::move(line), region});
  }
  return {.turn = ocrc_result_turn(result.get()),
          .seconds = ocrc_result_statistics(result.get())->total_us / 1e6,
          .lines = std::move(lines),
          .result = {result.release(), ocrc_result_destroy},
          .detail = sdk::json_detail(choices)};
}

template <typename Function, typename... Args>
Result call(Function function, Args... args) {
  try {
    return sdk::make<Result>(function, args...);
  } catch (const sdk::RuntimeError& error) {
    if (error.status() == OCRC_INVALID_ARGUMENT || sdk::ends_engines(error)) throw;
    throw PictureError(error.what());
  }
}

Reading read(const Engine& engine, const Image& image, const ReadChoices& choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  const ocrc_read_options options = sdk::runtime_options(choices);
  Reading reading =
      reading_of(call(ocrc_read, session->engine().get(), &image.pixels, &options), choices);
  reading.width = image.pixels.width;
  reading.height = image.pixels.height;
  return reading;
}

Reading recognize(const Engine& engine, const std::vector<const Image*>& images,
                  const ReadChoices& choices) {
  const auto session = engine.session();
  const Unlocked unlocked;
  std::vector<ocrc_image> crops;
  for (const Image* image : images) crops.push_back(image->pixels);
  const ocrc_read_options options = sdk::runtime_options(choices);
  const auto count = static_cast<uint32_t>(crops.size());
  return reading_of(call(ocrc_recognize, session->engine().get(), crops.data(), count, &options),
                    choices);
}

}  // namespace

void add_reading(nb::module_& module) {
  nb::enum_<ocrc_reading_order>(module, "Order")
      .value("auto", OCRC_ORDER_AUTO)
      .value("rows", OCRC_ORDER_ROWS)
      .value("vertical-rtl", OCRC_ORDER_VERTICAL_RTL)
      .value("vertical-ltr", OCRC_ORDER_VERTICAL_LTR);
  nb::class_<ReadChoices>(module, "Choices")
      .def(nb::init<>())
      .def_rw("words", &ReadChoices::words)
      .def_rw("characters", &ReadChoices::characters)
      .def_rw("detect_only", &ReadChoices::detect_only)
      .def_rw("no_turning", &ReadChoices::no_turning)
      .def_rw("order", &ReadChoices::order)
      .def_rw("allow", &ReadChoices::allow)
      .def_rw("deny", &ReadChoices::deny)
      .def_rw("pixel_threshold", &ReadChoices::pixel_threshold)
      .def_rw("box_threshold", &ReadChoices::box_threshold)
      .def_rw("line_threshold", &ReadChoices::line_threshold)
      .def_rw("unclip_ratio", &ReadChoices::unclip_ratio)
      .def_rw("squeeze", &ReadChoices::squeeze)
      .def("set_regions", set_regions);
  module.def("read", read);
  module.def("recognize", recognize);
}

}  // namespace ocrc::python
