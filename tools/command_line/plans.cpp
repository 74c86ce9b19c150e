#include "tools/command_line/command_line.h"
#include "tools/command_line/options.h"
#include "tools/commands/inspect.h"
#include "tools/commands/verify.h"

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
  add_cpu_threads(command, arguments.session.cpu_threads);
}

void add_inspect(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("inspect", "Show what a plan holds");
  InspectArguments& arguments = arguments_for(command, inspect_command);
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  command.add_flag("--steps", arguments.steps, "List every step");
  command.add_flag("--json", arguments.json, "Print everything as one JSON object");
  command.add_option("--html", arguments.html, "Also write a report: the graph, and its memory")
      ->type_name("FILE");
}

void add_verify(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("verify", "Check a plan, and what a device makes of it");
  VerifyArguments& arguments = arguments_for(command, verify_command);
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  auto* no_device = command.add_flag("--no-device", arguments.no_device, "Check only the file");
  command
      .add_option("--against", arguments.against,
                  "An ONNX file or a model name, to compare each layer with; repeat it for a set")
      ->type_name("MODEL")
      ->allow_extra_args(false)
      ->excludes(no_device);
  command.add_option("--variant", arguments.variant, "Run only the variant for this target")
      ->type_name("NAME")
      ->excludes(no_device);
  add_device(command, arguments.device);
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

}  // namespace

void add_plan_commands(CLI::App& app) {
  add_run(app);
  add_inspect(app);
  add_verify(app);
  add_bench(app, bench_command, "A plan file or a model name", "Picture files, or folders of them");
}

}  // namespace ocrc::tools
