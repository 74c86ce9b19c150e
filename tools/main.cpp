// The ocrc program's command line.
#include "compiler/compile.h"
#include "tools/commands/commands.h"
#include "tools/models/catalogue.h"
#include "tools/support/command_line.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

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

void add_compile(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("compile", "Compile ONNX models to a plan file");
  CompileArguments& arguments = arguments_for(command, compile_command);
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
}

void add_read(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("read", "Read the text in pictures");
  ReadArguments& arguments = arguments_for(command, read_command);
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
}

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

void add_devices(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("devices", "List this machine's Vulkan devices");
  DevicesArguments& arguments = arguments_for(command, devices_command);
  command.add_flag("--json", arguments.json, "Print a JSON object for each device");
}

void add_bench(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("bench", "Measure speed and memory");
  BenchArguments& arguments = arguments_for(command, bench_command);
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
  add_seconds(command, "--seconds", settings.seconds, "How long to time each workload");
  add_seconds(command, "--warm-up", settings.warm_up_seconds,
              "Seconds to keep the GPU busy beforehand");
  command.add_flag("--json", arguments.json, "Print one JSON object");
  auto* profile = command.add_flag("--profile", settings.profile, "Time each step; write a trace");
  command.add_option("--trace", arguments.trace, "Where the Chrome/Perfetto trace goes")
      ->type_name("FILE")
      ->default_str(arguments.trace.string())
      ->needs(profile);
}

}  // namespace
}  // namespace ocrc::tools

int main(int argc, char** argv) {
  using namespace ocrc::tools;
  CLI::App app("Compiles PP-OCR and other ONNX models for Vulkan GPUs, and runs them.", "ocrc");
  add_read(app);
  add_compile(app);
  add_run(app);
  add_inspect(app);
  add_devices(app);
  add_bench(app);
  return run_program(app, argc, argv);
}
