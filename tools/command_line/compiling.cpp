#include "compiler/compile.h"
#include "tools/command_line/command_line.h"
#include "tools/command_line/options.h"

namespace ocrc::tools {
namespace {

void add_budget(CLI::App& command, const char* name, std::optional<uint64_t>& budget,
                const char* description) {
  command.add_option(name, budget, description)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("20MB|64MiB");
}

void add_build_options(CLI::App& command, sdk::CompileArguments& arguments) {
  sdk::Budgets& budgets = arguments.budgets;
  add_budget(command, "--max-size", budgets.max_size, "Fail if the plan file is larger");
  add_budget(command, "--max-memory", budgets.max_memory,
             "Fail if any variant may take more GPU memory");
  const auto set_page = [&budgets](std::pair<uint32_t, uint32_t> size) {
    budgets.page = {size.first, size.second};
  };
  command
      .add_option_function<std::pair<uint32_t, uint32_t>>(
          "--page-size", set_page, "The pictures that an OCR set's memory is worked out for")
      ->delimiter('x')
      ->check(CLI::Range(1U, OCRC_MAX_SIDE).description(""))
      ->type_name("WIDTHxHEIGHT")
      ->default_str(std::format("{}x{}", budgets.page.width, budgets.page.height));
  command.add_option("--depfile", arguments.depfile, "List the files read, for Make or Ninja")
      ->type_name("FILE");
  command.add_option("--report", arguments.report, "Write a JSON report, even of a failure")
      ->type_name("FILE");
  command.add_flag("--json", arguments.json, "Print that report")->excludes("--dump-after");
}

void add_compile(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("compile", "Compile ONNX models to a plan file");
  sdk::CompileArguments& arguments = arguments_for(command, sdk::compile_to_file);
  add_model(command, arguments.model);
  add_output(command, arguments.output, "The plan file to write");
  command.add_option("--tuning", arguments.tunings, "A file from `ocrc tune`; one for each target")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_flag("--no-fallback", arguments.no_fallback,
                   "Leave out the portable and CPU variants");
  command
      .add_flag("--no-cls", arguments.model.without_cls,
                "Leave out a named set's classifier of upside-down lines")
      ->excludes("--cls");
  command.add_flag("--no-scripts", arguments.model.without_scripts,
                   "Leave out the classifier that finds lines in other scripts");
  command.add_option("--dump-after", arguments.dump_after, "Print the graph after this pass")
      ->check(CLI::IsMember(compiler::pass_names()));
  add_build_options(command, arguments);
}

void add_tune(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("tune", "Find the fastest tiles for a model on one GPU");
  TuneArguments& arguments = arguments_for(command, tune_command);
  add_model(command, arguments.model);
  command.get_option("--target")->type_name("NAME");
  add_output(command, arguments.output, "The tuning file to write, or to go on with");
  const auto add_limit = [&](const char* name, size_t& limit, const char* text) {
    command.add_option(name, limit, text)->check(CLI::Range(1, 9999))->capture_default_str();
  };
  add_limit("--candidates", arguments.limits.candidates, "Tiles to try for each kernel, in all");
  add_limit("--trials", arguments.limits.trials, "How many of them to try in one round");
  command.add_option("--time-at", arguments.time_at, "The shape to time an open input at")
      ->type_name("NAME=1,3,224,224")
      ->allow_extra_args(false);
  add_host_clock(command, arguments.host_clock);
  auto* run_with = command.add_option("--run-with", arguments.run_with,
                                      "A shell command that times $BUNDLE on another device");
  run_with->type_name("COMMAND");
  command
      .add_option("--bundle", arguments.bundle, "Read this folder's times; write the next round")
      ->type_name("DIR")
      ->excludes(run_with);
}

void add_targets(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("targets", "List the built-in targets, or show one");
  TargetsArguments& arguments = arguments_for(command, targets_command);
  auto* name =
      command.add_option("name", arguments.name, "A target or FILE.json, to print as JSON");
  command.add_flag("--json", arguments.json, "Print a JSON object for each target");
  command.add_option("--adopt", arguments.adopt, "Write a tuning file's tiles into FILE.json")
      ->type_name("TUNING")
      ->needs(name);
}

}  // namespace

void add_compiling_commands(CLI::App& app) {
  add_compile(app);
  add_tune(app);
  add_targets(app);
}

}  // namespace ocrc::tools
