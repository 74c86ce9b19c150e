#include "sdk/compiling/model.h"

#include <algorithm>

#include "compiler/pipeline.h"
#include "sdk/compiling/calibration.h"
#include "sdk/engine/device.h"
#include "sdk/models/catalogue.h"
#include "sdk/models/language_choice.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/shapes.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

compiler::Target host_target(std::optional<uint32_t> device) {
  return compiler::target_for_device(device_facts(Device(device).info()));
}

void add_targets(const ModelArguments& arguments, compiler::CompileOptions& options) {
  options.precision = arguments.precision;
  for (const std::string& name : arguments.targets) {
    options.targets.push_back(name == "host" ? host_target(arguments.device)
                                             : compiler::find_target(name));
    if (name.ends_with(".json")) {
      options.provenance["target." + options.targets.back().name + ".sha256"] =
          sha256(compiler::target_record_text(name));
    }
  }
}

compiler::Compilation prepare_set(const ModelArguments& arguments, compiler::CompileOptions options,
                                  Provenance& provenance) {
  if (!arguments.shapes.empty()) {
    fail(
        "--shape is for a single network; an OCR set takes pictures of any size.\n  Leave it out.");
  }
  if (arguments.without_scripts && !arguments.languages.empty()) {
    throw UsageError("--lang needs the classifier that --no-scripts leaves out");
  }
  check_languages(arguments.languages);
  add_targets(arguments, options);
  if (!arguments.calibration.empty())
    options.calibration = load_calibration(arguments.calibration, {}, provenance);
  const ClsNeed cls = arguments.without_cls ? ClsNeed::kNone : ClsNeed::kRequired;
  OcrFiles files =
      arguments.model.empty() ? arguments.files : fetch_named_model(arguments.model, cls);
  for (const auto& [name, text] : arguments.files.settings) files.settings[name] = text;
  if (arguments.without_cls) files.cls.clear();
  files.without_scripts = arguments.without_scripts;
  add_languages(arguments.languages, files);
  try {
    return prepare_ocr_files(files, options, &provenance);
  } catch (const std::runtime_error& error) {
    if (files.name.empty() || files.cls.empty()) throw;
    files.cls.clear();
    options.dump_after.clear();
    prepare_ocr_files(files, options);  // which throws, unless the fault is that of CLS
    fail("{}\n  Or give --no-cls, for a plan that does not read upside-down text.", error.what());
  }
}

void refuse_ocr_options(const ModelArguments& arguments) {
  std::vector<std::string> flags;
  for (const SettingKind& kind : setting_kinds()) {
    if (arguments.files.settings.contains(kind.name())) flags.emplace_back(kind.flag);
  }
  if (arguments.without_cls) flags.emplace_back("--no-cls");
  if (arguments.without_scripts) flags.emplace_back("--no-scripts");
  if (!arguments.languages.empty()) flags.emplace_back("--lang");
  if (flags.empty()) return;
  fail(
      "only an OCR set takes {}, and {} is a single network.\n  Leave that out, or give --det and "
      "--rec.",
      join(flags, " or "), arguments.model);
}

compiler::Compilation prepare_one_network(const ModelArguments& arguments,
                                          compiler::CompileOptions options,
                                          Provenance& provenance) {
  if (std::error_code ignored; !fs::exists(arguments.model, ignored)) {
    fail("{}: no such file.\n  Give the path of an ONNX file, or one of these names: {}.",
         arguments.model, join(model_names(), ", "));
  }
  refuse_ocr_options(arguments);
  add_targets(arguments, options);
  const compiler::ModelSummary summary = compiler::summarise_model(arguments.model);
  provenance.add_network("network", arguments.model, summary);
  if (!arguments.calibration.empty())
    options.calibration = load_calibration(arguments.calibration, summary.input_names, provenance);
  const Shapes shapes = parse_shapes(arguments.shapes, summary.input_names);
  for (const auto& [input, sizes] : shapes) {
    std::string& text = provenance.facts["shape." + input];
    for (const int64_t size : sizes) text += std::format("{}{}", text.empty() ? "" : ",", size);
  }
  options.provenance.insert(provenance.facts.begin(), provenance.facts.end());
  return compiler::prepare_network(arguments.model, shapes, options);
}

}  // namespace

compiler::Compilation prepare_model(const ModelArguments& arguments,
                                    compiler::CompileOptions options,
                                    std::vector<fs::path>* sources) {
  if (arguments.model.empty() && arguments.files.det.empty()) {
    fail("there is nothing to compile.\n  Give an ONNX file, --det and --rec, or one of: {}.",
         join(model_names(), ", "));
  }
  const bool is_set = arguments.model.empty() || is_model_name(arguments.model);
  Provenance provenance;
  compiler::Compilation compilation =
      (is_set ? prepare_set : prepare_one_network)(arguments, std::move(options), provenance);
  if (sources != nullptr) std::ranges::copy(provenance.files, std::back_inserter(*sources));
  return compilation;
}

}  // namespace ocrc::sdk
