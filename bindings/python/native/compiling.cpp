// `ocrc compile`, with its arguments as attributes.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings/python/native/bindings.h"
#include "bindings/python/native/engine.h"
#include "sdk/compiling/compile.h"

namespace ocrc::python {
namespace {

// `name` is the option of `ocrc compile`, as a keyword: det_mean for --det-mean.
void set_setting(sdk::OcrFiles& files, const std::string& name, const std::string& text) {
  std::string flag = "--" + name;
  std::ranges::replace(flag, '_', '-');
  for (const sdk::SettingKind& kind : sdk::setting_kinds()) {
    if (kind.flag == flag) {
      files.settings[kind.name()] = text;
      return;
    }
  }
  throw nb::type_error(
      std::format("there is no option '{}'. See `ocrc compile --help`.", name).c_str());
}

}  // namespace

void add_compiling(nb::module_& module) {
  using sdk::CompileArguments;
  using sdk::ModelArguments;
  using sdk::OcrFiles;
  nb::enum_<compiler::Precision>(module, "Precision")
      .value("fp16", compiler::Precision::kSafeFp16)
      .value("fp32", compiler::Precision::kFp32);
  nb::class_<OcrFiles>(module, "OcrFiles")
      .def_rw("det", &OcrFiles::det)
      .def_rw("rec", &OcrFiles::rec)
      .def_rw("cls", &OcrFiles::cls)
      .def_rw("dictionary", &OcrFiles::dictionary)
      .def("set", set_setting);
  nb::class_<ModelArguments>(module, "ModelArguments")
      .def_rw("model", &ModelArguments::model)
      .def_rw("files", &ModelArguments::files)
      .def_rw("without_cls", &ModelArguments::without_cls)
      .def_rw("without_scripts", &ModelArguments::without_scripts)
      .def_rw("languages", &ModelArguments::languages)
      .def_rw("targets", &ModelArguments::targets)
      .def_rw("device", &ModelArguments::device)
      .def_rw("shapes", &ModelArguments::shapes)
      .def_rw("precision", &ModelArguments::precision)
      .def_rw("calibration", &ModelArguments::calibration);
  nb::class_<sdk::PageSize>(module, "PageSize")
      .def_rw("width", &sdk::PageSize::width)
      .def_rw("height", &sdk::PageSize::height);
  nb::class_<sdk::Budgets>(module, "Budgets")
      .def_rw("max_size", &sdk::Budgets::max_size)
      .def_rw("max_memory", &sdk::Budgets::max_memory)
      .def_rw("page", &sdk::Budgets::page);
  nb::class_<CompileArguments>(module, "CompileArguments")
      .def(nb::init<>())
      .def_rw("model", &CompileArguments::model)
      .def_rw("output", &CompileArguments::output)
      .def_rw("tunings", &CompileArguments::tunings)
      .def_rw("budgets", &CompileArguments::budgets)
      .def_rw("report", &CompileArguments::report)
      .def_rw("no_fallback", &CompileArguments::no_fallback);
  const auto compile = [](const CompileArguments& arguments) {
    if (std::ranges::count(arguments.model.targets, "host") != 0) claim_driver();
    sdk::compile_to_file(arguments);
  };
  module.def("compile", compile, WithoutGil());
}

}  // namespace ocrc::python
