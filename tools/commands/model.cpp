#include "tools/commands/model.h"

#include "compiler/pipeline.h"
#include "tools/engine/gpu.h"
#include "tools/models/catalogue.h"
#include "tools/pictures/picture.h"
#include "tools/support/shapes.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

compiler::Target host_target(std::optional<uint32_t> device) {
  try {
    return compiler::target_for_device(device_facts(Gpu(device).info()));
  } catch (const RuntimeError& error) {
    fail("{}\n  To compile without a GPU, give --target with one of: {}.", error.what(),
         join(compiler::builtin_target_names(), ", "));
  }
}

compiler::RgbPicture as_rgb(const ocrc_image& image) {
  compiler::RgbPicture rgb{.width = static_cast<int>(image.width),
                           .height = static_cast<int>(image.height)};
  const bool grey = image.format == OCRC_PIXELS_GREY8;
  for (size_t y = 0; y < image.height; ++y) {
    const uint8_t* row = image.pixels + y * image.stride;
    for (size_t x = 0; x < image.width; ++x) {
      for (size_t c = 0; c < 3; ++c) rgb.pixels.push_back(grey ? row[x] : row[4 * x + c]);
    }
  }
  return rgb;
}

void add_options(const ModelArguments& arguments, compiler::CompileOptions& options) {
  options.precision = arguments.precision;
  for (const std::string& name : arguments.targets) {
    options.targets.push_back(name == "host" ? host_target(arguments.device)
                                             : compiler::find_target(name));
  }
  if (!arguments.calibration.empty()) {
    for (const Picture& picture : load_pictures({arguments.calibration})) {
      options.calibration.push_back(as_rgb(picture.image()));
    }
  }
  options.provenance["precision"] =
      arguments.precision == compiler::Precision::kFp32 ? "fp32" : "fp16";
}

compiler::Compilation prepare_set(const ModelArguments& arguments,
                                  compiler::CompileOptions options) {
  if (!arguments.shapes.empty()) {
    fail(
        "--shape is for a single network; an OCR set takes pictures of any size.\n  Leave it out.");
  }
  add_options(arguments, options);
  OcrFiles files = arguments.model.empty() ? arguments.files : fetch_named_model(arguments.model);
  files.squeeze = arguments.squeeze.value_or(files.squeeze);
  if (arguments.without_cls) files.cls.clear();
  return prepare_ocr_files(files, std::move(options));
}

compiler::Compilation prepare_one_network(const ModelArguments& arguments,
                                          compiler::CompileOptions options) {
  if (std::error_code ignored; !std::filesystem::exists(arguments.model, ignored)) {
    fail("{}: no such file.\n  Give the path of an ONNX file, or one of these names: {}.",
         arguments.model, join(model_names(), ", "));
  }
  if (arguments.squeeze || !arguments.calibration.empty()) {
    fail(
        "--squeeze and --calibrate are for an OCR set, not a single network.\n"
        "  Leave them out, or give --det and --rec.");
  }
  add_options(arguments, options);
  record_source("network", arguments.model, options);
  Shapes shapes;
  if (!arguments.shapes.empty()) {
    shapes = parse_shapes(arguments.shapes, compiler::summarise_model(arguments.model).input_names);
  }
  return compiler::prepare_network(arguments.model, shapes, options);
}

}  // namespace

compiler::Compilation prepare_model(const ModelArguments& arguments,
                                    compiler::CompileOptions options) {
  if (arguments.model.empty() && arguments.files.det.empty()) {
    fail("there is nothing to compile.\n  Give an ONNX file, --det and --rec, or one of: {}.",
         join(model_names(), ", "));
  }
  const bool is_set = arguments.model.empty() || is_model_name(arguments.model);
  return (is_set ? prepare_set : prepare_one_network)(arguments, std::move(options));
}

}  // namespace ocrc::tools
