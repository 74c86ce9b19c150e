// The ocrc program's command line. Exit status: 0 for success, 1 for a failure, 2 for wrong usage.
#include <CLI/CLI.hpp>
#include <cstdlib>
#include <exception>
#include <new>

#include "compiler/compile.h"
#include "tools/commands/commands.h"
#include "tools/models/catalogue.h"
#include "tools/support/messages.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

constexpr int kUsageError = 2;

void add_device(CLI::App& command, std::optional<uint32_t>& device) {
  command.add_option("--device", device, "The device's number in `ocrc devices` [the best GPU]")
      ->type_name("N");
}

void add_shapes(CLI::App& command, std::vector<std::string>& shapes, const char* description) {
  command.add_option("--shape", shapes, description)
      ->type_name("NAME=1,3,224,224")
      ->allow_extra_args(false);
}

// The first choice is the default.
template <typename Value>
void add_choice(CLI::App& command, const char* name, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices,
                const char* description) {
  const auto set = [&value, choices](const std::string& given) {
    for (const auto& [word, meaning] : choices) {
      if (word == given) value = meaning;
    }
  };
  command.add_option_function<std::string>(name, set, description)
      ->check(CLI::IsMember(choices))
      ->default_str(choices.front().first);
}

void add_compile(CLI::App& app, CompileArguments& arguments) {
  CLI::App& command = *app.add_subcommand("compile", "Compile ONNX models to a plan file");
  auto* model = command.add_option("model", arguments.model,
                                   "An ONNX file, or one of: " + join(model_names(), ", "));
  const auto add_file = [&](const char* name, std::filesystem::path& file, const char* text) {
    return command.add_option(name, file, text)->type_name("FILE")->excludes(model);
  };
  auto* det = add_file("--det", arguments.files.det, "An OCR set's text detector");
  add_file("--rec", arguments.files.rec, "Its recogniser")->needs(det);
  det->needs("--rec");
  add_file("--cls", arguments.files.cls, "Its line orientation classifier")->needs(det);
  add_file("--dict", arguments.files.dictionary, "Its dictionary, one character a line")
      ->needs(det);
  command.add_option("-o,--output", arguments.output, "The plan file to write")
      ->type_name("FILE")
      ->default_str(arguments.output.string());
  command
      .add_option("-t,--target", arguments.targets,
                  "host, " + join(compiler::builtin_target_names(), ", ") + ", or FILE.json")
      ->type_name("A,B")
      ->default_str("host")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_device(command, arguments.device);
  add_shapes(command, arguments.shapes, "Fix the shape of a network's input");
  command.add_flag("--no-fallback", arguments.no_fallback, "Leave out the portable variant");
  add_choice(command, "--precision", arguments.precision,
             {{"fp16", compiler::Precision::kSafeFp16}, {"fp32", compiler::Precision::kFp32}},
             "fp16 keeps in FP32 whatever might overflow");
  command.add_option("--squeeze", arguments.squeeze, "Read lines at this fraction of their width")
      ->check(CLI::Range(0.25, 2.0));
  command.add_option("--calibrate", arguments.calibration, "Pictures to check FP16's range on")
      ->type_name("DIR");
  command.add_option("--dump-after", arguments.dump_after, "Print the graph after this pass")
      ->check(CLI::IsMember(compiler::pass_names()));
  command.callback([&] { compile_command(arguments); });
}

void add_read(CLI::App& app, ReadArguments& arguments, int& exit_status) {
  CLI::App& command = *app.add_subcommand("read", "Read the text in pictures");
  command.add_option("pictures", arguments.paths, "Picture files, or folders of them")->required();
  arguments.session.model = kDefaultModel;
  auto* model = command.add_option("--model", arguments.session.model, join(model_names(), ", "))
                    ->type_name("NAME")
                    ->capture_default_str();
  command.add_option("--plan", arguments.session.plan, "A plan from `ocrc compile`")
      ->type_name("FILE")
      ->excludes(model);
  add_device(command, arguments.session.device);
  add_choice(command, "--format", arguments.format,
             {{"text", PageFormat::kText}, {"json", PageFormat::kJson}},
             "A row for each line of text, or a JSON object for each page");
  command.callback([&] { exit_status = read_command(arguments) ? EXIT_SUCCESS : EXIT_FAILURE; });
}

void add_run(CLI::App& app, RunArguments& arguments) {
  CLI::App& command = *app.add_subcommand("run", "Run a single network on float32 arrays");
  command.add_option("plan", arguments.session.plan, "A plan from `ocrc compile`")->required();
  const auto add_files = [&](const char* name, auto& files, const char* text) {
    command.add_option(name, files, text)->type_name("FILE")->required()->allow_extra_args(false);
  };
  add_files("-i,--input", arguments.inputs, "A .npy file; once for each input, in order");
  add_files("-o,--output", arguments.outputs, "A .npy file; once for each output, in order");
  add_device(command, arguments.session.device);
  command.callback([&] { run_command(arguments); });
}

void add_inspect(CLI::App& app, InspectArguments& arguments) {
  CLI::App& command = *app.add_subcommand("inspect", "Show what a plan holds");
  command.add_option("plan", arguments.plan, "A plan from `ocrc compile`")->required();
  command.add_flag("--steps", arguments.steps, "List every step");
  command.add_flag("--json", arguments.json, "Print everything as one JSON object");
  command.callback([&] { inspect_command(arguments); });
}

void add_devices(CLI::App& app, DevicesArguments& arguments) {
  CLI::App& command = *app.add_subcommand("devices", "List this machine's Vulkan devices");
  command.add_flag("--json", arguments.json, "Print a JSON object for each device");
  command.callback([&] { devices_command(arguments); });
}

void add_bench(CLI::App& app, BenchArguments& arguments) {
  CLI::App& command = *app.add_subcommand("bench", "Measure speed and memory");
  BenchmarkSettings& settings = arguments.settings;
  command.add_option("plan", arguments.plan_or_model, "A plan file or a model name")->required();
  command.add_option("pictures", arguments.pictures, "Picture files, or folders of them");
  command.add_flag("--networks", arguments.networks,
                   "Time DET on 1024x768 and REC on 48 lines of 48x320");
  add_shapes(command, arguments.shapes, "The shape of a single network's input");
  add_device(command, arguments.device);
  command.add_option("--in-flight", settings.in_flight, "Calls at once, for the throughput")
      ->check(CLI::Range(1, 64))
      ->capture_default_str();
  const auto add_seconds = [&](const char* name, double& seconds, const char* text) {
    command.add_option(name, seconds, text)->check(CLI::Range(0.0, 86400.0))->capture_default_str();
  };
  add_seconds("--seconds", settings.seconds, "How long to time each workload");
  add_seconds("--warm-up", settings.warm_up_seconds, "Seconds to keep the GPU busy beforehand");
  command.add_flag("--json", arguments.json, "Print one JSON object");
  auto* profile = command.add_flag("--profile", settings.profile, "Time each step; write a trace");
  command.add_option("--trace", arguments.trace, "Where the Chrome/Perfetto trace goes")
      ->type_name("FILE")
      ->default_str(arguments.trace.string())
      ->needs(profile);
  command.callback([&] { bench_command(arguments); });
}

int run(int argc, char** argv) {
  CLI::App app("Compiles PP-OCR and other ONNX models for Vulkan GPUs, and runs them.", "ocrc");
  app.set_version_flag("--version", "ocrc " OCRC_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* program, const CLI::Error& error) {
    const auto commands = program->get_subcommands();
    return std::format("error: {}\n  See `ocrc {}--help`.\n", error.what(),
                       commands.empty() ? "" : commands[0]->get_name() + " ");
  });

  int exit_status = EXIT_SUCCESS;
  ReadArguments read;
  CompileArguments compile;
  RunArguments run;
  InspectArguments inspect;
  DevicesArguments devices;
  BenchArguments bench;
  add_read(app, read, exit_status);
  add_compile(app, compile);
  add_run(app, run);
  add_inspect(app, inspect);
  add_devices(app, devices);
  add_bench(app, bench);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : kUsageError;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kUsageError;
  }
  return exit_status;
}

}  // namespace
}  // namespace ocrc::tools

int main(int argc, char** argv) {
  try {
    return ocrc::tools::run(argc, argv);
  } catch (const std::bad_alloc&) {
    ocrc::tools::report_error("out of memory.\n  Try a smaller input, or close other programs.");
  } catch (const std::exception& error) {
    ocrc::tools::report_error(error.what());
  }
  return EXIT_FAILURE;
}
