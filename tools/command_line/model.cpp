#include "sdk/models/catalogue.h"
#include "sdk/support/text.h"
#include "tools/command_line/options.h"

namespace ocrc::tools {

void add_model(CLI::App& command, sdk::ModelArguments& arguments) {
  auto* model =
      command.add_option("model,--model", arguments.model,
                         "An ONNX file, or one of: " + sdk::join(sdk::model_names(), ", "));
  const auto add_file = [&](const char* name, std::filesystem::path& file, const char* text) {
    return command.add_option(name, file, text)->type_name("FILE")->excludes(model);
  };
  auto* det = add_file("--det", arguments.files.det, "An OCR set's text detector");
  add_file("--rec", arguments.files.rec, "Its recogniser")->needs(det);
  det->needs("--rec");
  add_file("--cls", arguments.files.cls, "Its line orientation classifier")->needs(det);
  add_file("--dict", arguments.files.dictionary, "Its dictionary, one character a line")
      ->needs(det);
  add_languages(command, arguments.languages);
  command
      .add_option("-t,--target", arguments.targets,
                  "A name from `ocrc targets`; host, for this machine's GPU or else its CPU; or "
                  "FILE.json, a "
                  "record of your own or from `ocrc-device target`")
      ->type_name("A,B")
      ->default_str("host")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_device(command, arguments.device);
  add_shapes(command, arguments.shapes, "Fix the shape of a network's input");
  add_choice(command, "--precision", arguments.precision,
             {{"fp16", compiler::Precision::kSafeFp16}, {"fp32", compiler::Precision::kFp32}},
             "fp16 narrows only what measures safe; fp32 keeps all exact");
  command
      .add_option("--calibrate", arguments.calibration,
                  "Pictures or .npy files to measure ranges on")
      ->type_name("DIR");
  for (const sdk::SettingKind& kind : sdk::setting_kinds()) {
    const auto set = [&](const std::string& text) { arguments.files.settings[kind.name()] = text; };
    CLI::Option* option = command.add_option_function<std::string>(kind.flag, set, kind.help);
    option->type_name(kind.form)->group("An OCR set's settings, in place of the models' own");
  }
}

}  // namespace ocrc::tools
