#include "sdk/models/catalogue.h"
#include "sdk/options/read_options.h"
#include "sdk/support/text.h"
#include "tools/command_line/command_line.h"
#include "tools/command_line/reading_options.h"

namespace ocrc::tools {
namespace {

void add_read_option(CLI::App& command, const sdk::Option& option, sdk::ReadChoices& choices) {
  constexpr auto kHere = sdk::FrontEnd::kCommandLine;
  std::string names = option.spelling(kHere);
  if (option.letter != 0) names = std::format("-{},{}", option.letter, names);
  if (const auto* flag = std::get_if<sdk::Option::Flag>(&option.field)) {
    command.add_flag(names, choices.**flag, option.help)->group(option.group);
    return;
  }
  std::string help = option.help;
  if (!option.is<sdk::Option::Text>()) help += ". Give " + sdk::wanted_by(option);
  const bool is_format = option.is<sdk::Option::FormatName>();
  if (is_format) help += "; or, for a folder, several with commas";
  command.add_option(names)
      ->description(help)
      ->group(option.group)
      ->type_name(option.form)
      ->type_size(1)
      ->multi_option_policy(option.repeats || is_format ? CLI::MultiOptionPolicy::TakeAll
                                                        : CLI::MultiOptionPolicy::Throw)
      ->each([&](const std::string& text) { sdk::set_option(choices, option, text, kHere); });
}

// CLI11 would take a name such as "[a]" for a list. So a hidden option, which comes first, sees
// each name as it was given and then declines it. Since that is never filled, "--" never ends the
// command.
void add_paths(CLI::App& command, std::vector<std::filesystem::path>& paths) {
  command.validate_positionals();
  command.add_option("each_picture")
      ->expected(1)
      ->type_size(1)
      ->group("")
      ->check([&paths](const std::string& name) {
        paths.emplace_back(name);
        return "declined";
      });
  command.add_option("pictures")
      ->description("Pictures, PDF files, folders of them, or - for standard input")
      ->type_name("PATH")
      ->type_size(1)
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
}

void add_read(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("read", "Read the text in pictures and PDF files");
  ReadArguments& arguments = arguments_for(command, read_command);
  add_paths(command, arguments.paths);
  add_model_or_plan(command, arguments.model, arguments.session.plan);
  add_device(command, arguments.session.device);
  add_cpu_threads(command, arguments.session.cpu_threads);
  command.add_flag("-q,--quiet", arguments.quiet, "Show no progress in a long batch");
  command.add_flag("-v,--verbose", arguments.verbose, "Say which variant is used, and why");
  for (const sdk::Option& option : sdk::option_table()) {
    if (option.scope != sdk::Scope::kDrawing) add_read_option(command, option, arguments.choices);
  }
  command.option_defaults()->group(sdk::find_option("format")->group);
  add_output(command, arguments.output,
             "Write here, and not to standard output; with DIR/, a file for each input");
}

void add_language_list(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("languages", "List the languages that each model has all the letters of");
  LanguagesArguments& arguments = arguments_for(command, languages_command);
  command.add_option("models", arguments.models,
                     "Only for these names, or recognisers' ONNX files");
  command.add_flag("--json", arguments.json, "Print a JSON object for each language");
}

}  // namespace

void add_model_or_plan(CLI::App& command, sdk::ModelChoice& model, std::filesystem::path& plan) {
  model.name = sdk::kDefaultModel;
  auto* named = command.add_option("--model", model.name, sdk::join(sdk::model_names(), ", "))
                    ->type_name("NAME")
                    ->capture_default_str();
  auto* languages = add_languages(command, model.languages);
  command.add_option("--plan", plan, "A plan from `ocrc compile`")
      ->type_name("FILE")
      ->excludes(named)
      ->each([languages](const std::string& /*file*/) {
        if (languages->empty()) return;
        throw sdk::UsageError("a plan's languages are fixed: give --lang to `ocrc compile`");
      });
}

void add_reading_commands(CLI::App& app) {
  add_read(app);
  add_serve(app);
  add_language_list(app);
}

}  // namespace ocrc::tools
