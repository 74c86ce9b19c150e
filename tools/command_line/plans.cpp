#include "tools/command_line/command_line.h"
#include "tools/command_line/options.h"

namespace ocrc::tools {
namespace {

void add_run(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("run", "Run a single network on float32 arrays");
  RunArguments& arguments = arguments_for(command, run_command);
  command.add_option("plan", arguments.session.plan, "A plan from `ocrc compile`")->required();
  const auto add_files = [&](const char* name, auto& files, const char* text) {
    command.add_option(name, files, text)->type_name("FILE")->required()->allow_extra_args(false);
  };
  add_files("-i,--input", arguments.inputs, "A .npy file; once for each input, in order");
  add_files("-o,--output", arguments.outputs, "A .npy file; once for each output, in order");
  add_device(command, arguments.session.device);
}

void add_inspect(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("inspect", "Show what a plan holds");
  InspectArguments& arguments = arguments_for(command, inspect_command);
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  command.add_flag("--steps", arguments.steps, "List every step");
  command.add_flag("--json", arguments.json, "Print everything as one JSON object");
}

}  // namespace

void add_plan_commands(CLI::App& app) {
  add_run(app);
  add_inspect(app);
  add_bench(app, bench_command, "A plan file or a model name", "Picture files, or folders of them");
}

}  // namespace ocrc::tools
