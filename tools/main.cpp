// The ocrc program's command line.
#include "compiler/compile.h"
#include "tools/commands/commands.h"
#include "tools/models/catalogue.h"
#include "tools/support/shared_commands.h"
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

void add_model(CLI::App& command, ModelArguments& arguments) {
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
  command
      .add_option("-t,--target", arguments.targets,
                  "A name from `ocrc targets`; host, for this machine's GPU; or FILE.json, a "
                  "record of your own or from `ocrc-device target`")
      ->type_name("A,B")
      ->default_str("host")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_device(command, arguments.device);
  add_shapes(command, arguments.shapes, "Fix the shape of a network's input");
  add_choice(command, "--precision", arguments.precision,
             {{"fp16", compiler::Precision::kSafeFp16}, {"fp32", compiler::Precision::kFp32}},
             "fp16 keeps in FP32 whatever might overflow");
  command.add_option("--squeeze", arguments.squeeze, "Read lines at this fraction of their width")
      ->check(CLI::Range(0.25, 2.0));
  command.add_option("--calibrate", arguments.calibration, "Pictures to check FP16's range on")
      ->type_name("DIR");
}

void add_output(CLI::App& command, std::filesystem::path& file, const char* description) {
  command.add_option("-o,--output", file, description)
      ->type_name("FILE")
      ->default_str(file.string());
}

void add_compile(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("compile", "Compile ONNX models to a plan file");
  CompileArguments& arguments = arguments_for(command, compile_command);
  add_model(command, arguments.model);
  add_output(command, arguments.output, "The plan file to write");
  command.add_option("--tuning", arguments.tunings, "A file from `ocrc tune`; one for each target")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_flag("--no-fallback", arguments.no_fallback, "Leave out the portable variant");
  command.add_option("--dump-after", arguments.dump_after, "Print the graph after this pass")
      ->check(CLI::IsMember(compiler::pass_names()));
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

void add_read_output(CLI::App& command, ReadChoices& choices) {
  command.option_defaults()->group("OUTPUT");
  add_output(command, choices.output, "Write here, and not to standard output");
  std::vector<std::pair<std::string, std::optional<Format>>> formats;
  for (const FormatFacts& facts : kFormats) formats.emplace_back(facts.name, facts.format);
  add_choice(command, "-f,--format", choices.format, formats, "By default, as -o's extension says");
  command.add_flag("--words", choices.words, "Give each line's words, in JSON");
  command.add_flag("--characters", choices.characters, "Give each word's characters too");
}

void add_read_scope(CLI::App& command, ReadChoices& choices) {
  command.option_defaults()->group("READING");
  const auto add_characters = [&](const char* name, std::string& characters, const char* text) {
    return command.add_option(name, characters, text)->type_name("CHARACTERS");
  };
  auto* allow = add_characters("--allow", choices.allow, "Read only these, and spaces");
  auto* deny = add_characters("--deny", choices.deny, "Never read these");
  const auto set_regions = [&choices](const std::vector<std::string>& given) {
    for (const std::string& region : given) choices.regions.push_back(parse_region(region));
  };
  auto* region = command.add_option_function<std::vector<std::string>>(
      "--region", set_regions, "Read only this part of each page, in pixels; may be repeated");
  region->type_name("LEFT,TOP,WIDTH,HEIGHT")->allow_extra_args(false);
  add_choice(command, "--order", choices.order,
             {{"auto", OCRC_ORDER_AUTO},
              {"rows", OCRC_ORDER_ROWS},
              {"vertical-rtl", OCRC_ORDER_VERTICAL_RTL},
              {"vertical-ltr", OCRC_ORDER_VERTICAL_LTR}},
             "auto follows columns and tables; rows goes straight across");
  command.add_flag("--no-turning", choices.no_turning, "Take every page to be upright");
  auto* detect = command.add_flag("--detect-only", choices.detect_only, "Find boxes; read no text");
  detect->excludes(allow, deny, "--words", "--characters");
  command.add_flag("--recognize-only", choices.recognize_only, "Read each picture as one line")
      ->excludes(detect, region);
}

void add_read_thresholds(CLI::App& command, ReadChoices& choices) {
  command.option_defaults()->group("THRESHOLDS (by default, the plan's)");
  const auto add = [&](const char* name, std::optional<float>& value, double least, double most,
                       const char* text) {
    command.add_option(name, value, text)->check(CLI::Range(least, most));
  };
  add("--pixel-threshold", choices.pixel_threshold, 0, 1, "A pixel is text above this probability");
  add("--box-threshold", choices.box_threshold, 0, 1, "Keep a box whose mean reaches this");
  add("--line-threshold", choices.line_threshold, 0, 1, "Keep a line whose score reaches this");
  add("--unclip-ratio", choices.unclip_ratio, 0, 10, "How much each box grows");
  add("--squeeze", choices.squeeze, 0.25, 2, "Read lines at this fraction of their width");
}

void add_read(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("read", "Read the text in pictures and PDF files");
  ReadArguments& arguments = arguments_for(command, read_command);
  command
      .add_option("pictures", arguments.paths,
                  "Pictures, PDF files, folders of them, or - for standard input")
      ->required();
  // Never filled. Without it, a "--" after the first file ends this command's arguments.
  command.add_option("after_pictures")->expected(1)->type_size(1)->group("");
  arguments.model = kDefaultModel;
  auto* model = command.add_option("--model", arguments.model, join(model_names(), ", "))
                    ->type_name("NAME")
                    ->capture_default_str();
  command.add_option("--plan", arguments.session.plan, "A plan from `ocrc compile`")
      ->type_name("FILE")
      ->excludes(model);
  add_device(command, arguments.session.device);
  command
      .add_option("--dpi", arguments.pdf_dpi,
                  "Render PDF pages at this resolution [a scan's own, else 200]")
      ->type_name("N")
      ->check(CLI::Range(10.0, 2400.0));
  command.add_flag("-q,--quiet", arguments.quiet, "Show no progress in a long batch");
  command.add_flag("-v,--verbose", arguments.verbose, "Say which variant is used, and why");
  add_read_output(command, arguments.choices);
  add_read_scope(command, arguments.choices);
  add_read_thresholds(command, arguments.choices);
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
}  // namespace ocrc::tools

int main(int argc, char** argv) {
  using namespace ocrc::tools;
  CLI::App app("Compiles PP-OCR and other ONNX models for Vulkan GPUs, and runs them.", "ocrc");
  add_read(app);
  add_compile(app);
  add_tune(app);
  add_run(app);
  add_inspect(app);
  add_devices(app);
  add_targets(app);
  add_bench(app, bench_command, "A plan file or a model name", "Picture files, or folders of them");
  add_trials(app).group("");  // hidden: `tune` starts it
  return run_program(app, argc, argv);
}
