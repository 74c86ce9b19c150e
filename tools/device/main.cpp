// The command line of ocrc-device, which needs the runtime alone and so can run on the device.
#include <clocale>

#include "tools/command_line/shared_commands.h"
#include "tools/device/commands.h"

namespace ocrc::tools {
namespace {

void add_target(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("target", "Describe the GPU, for `ocrc compile --target`");
  TargetArguments& arguments = arguments_for(command, target_command);
  command.add_option("-o,--output", arguments.output, "The file to write [standard output]")
      ->type_name("FILE.json");
  add_device(command, arguments.device);
}

void add_test(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("test", "Run a plan's known-answer tests");
  TestArguments& arguments = arguments_for(command, test_command);
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  add_device(command, arguments.device);
}

void add_statistics(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("statistics", "Show what the driver's compiler makes of each pipeline");
  StatisticsArguments& arguments = arguments_for(command, statistics_command);
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  command.add_option("--variant", arguments.variant, "The variant's target [the first]")
      ->type_name("NAME");
  add_device(command, arguments.device);
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

}  // namespace
}  // namespace ocrc::tools

int main(int argc, char** argv) {
  using namespace ocrc::tools;
#ifdef _WIN32
  std::setlocale(LC_CTYPE, ".UTF8");  // the C library then takes paths as the runtime does
#endif
  CLI::App app("Describes, tests and times ocrc's plans on this device.", "ocrc-device");
  add_devices(app);
  add_target(app);
  add_test(app);
  add_bench(app, device_bench_command, "A plan from `ocrc compile`", "Binary PGM or PPM files");
  add_trials(app);
  add_statistics(app);
  return run_program(app, argc, app.ensure_utf8(argv));
}
