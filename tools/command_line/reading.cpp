#include "tools/command_line/command_line.h"
#include "tools/command_line/options.h"
#include "tools/models/catalogue.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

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

}  // namespace

void add_reading_commands(CLI::App& app) { add_read(app); }

}  // namespace ocrc::tools
