#include <cmath>

#include "sdk/models/catalogue.h"
#include "sdk/support/text.h"
#include "tools/command_line/command_line.h"
#include "tools/command_line/reading_options.h"

namespace ocrc::tools {
namespace {

constexpr const char* kOutputGroup = "OUTPUT";

void add_read_output(CLI::App& command, sdk::ReadChoices& choices) {
  command.option_defaults()->group(kOutputGroup);
  std::vector<std::pair<std::string, std::optional<sdk::Format>>> formats;
  for (const sdk::FormatFacts& facts : sdk::kFormats)
    formats.emplace_back(facts.name, facts.format);
  add_choice(command, "-f,--format", choices.format, formats, "By default, as -o's extension says");
  command.add_flag("--words", choices.words, "Give each line's words, in JSON");
  command.add_flag("--characters", choices.characters, "Give each word's characters too");
}

void add_read_scope(CLI::App& command, sdk::ReadChoices& choices) {
  command.option_defaults()->group("READING");
  const auto add_characters = [&](const char* name, std::string& characters, const char* text) {
    return command.add_option(name, characters, text)->type_name("CHARACTERS");
  };
  auto* allow = add_characters("--allow", choices.allow, "Read only these, and spaces");
  auto* deny = add_characters("--deny", choices.deny, "Never read these");
  const auto set_regions = [&choices](const std::vector<std::string>& given) {
    for (const std::string& region : given) choices.regions.push_back(sdk::parse_region(region));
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

void add_read_thresholds(CLI::App& command, sdk::ReadChoices& choices) {
  command.option_defaults()->group("THRESHOLDS (by default, the plan's)");
  const auto add = [&](const char* name, std::optional<float>& value, double least, double most,
                       const char* text) {
    command.add_option(name, value, text)->check(within(least, most));
  };
  add("--pixel-threshold", choices.pixel_threshold, 0, 1, "A pixel is text above this probability");
  add("--box-threshold", choices.box_threshold, 0, 1, "Keep a box whose mean reaches this");
  add("--line-threshold", choices.line_threshold, 0, 1, "Keep a line whose score reaches this");
  add("--unclip-ratio", choices.unclip_ratio, 0, 10, "How much each box grows");
  add("--squeeze", choices.squeeze, 0.25, 2, "Read lines at this fraction of their width");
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
  add_pdf_resolution(command, arguments.pdf_dpi);
  command.add_flag("-q,--quiet", arguments.quiet, "Show no progress in a long batch");
  command.add_flag("-v,--verbose", arguments.verbose, "Say which variant is used, and why");
  command.option_defaults()->group(kOutputGroup);
  add_output(command, arguments.choices.output, "Write here, and not to standard output");
  add_read_choices(command, arguments.choices);
}

}  // namespace

CLI::Validator within(double least, double most) {
  const CLI::Range range(least, most);
  const auto check = [range](const std::string& given) -> std::string {
    return std::isnan(std::strtod(given.c_str(), nullptr)) ? given + " is no number" : range(given);
  };
  return {check, range.get_description()};
}

void add_model_or_plan(CLI::App& command, std::string& model, std::filesystem::path& plan) {
  model = sdk::kDefaultModel;
  auto* named = command.add_option("--model", model, sdk::join(sdk::model_names(), ", "))
                    ->type_name("NAME")
                    ->capture_default_str();
  command.add_option("--plan", plan, "A plan from `ocrc compile`")
      ->type_name("FILE")
      ->excludes(named);
}

void add_pdf_resolution(CLI::App& command, std::optional<double>& dpi) {
  command.add_option("--dpi", dpi, "Render PDF pages at this resolution [a scan's own, else 200]")
      ->type_name("N")
      ->check(within(10, 2400));
}

void add_read_choices(CLI::App& command, sdk::ReadChoices& choices) {
  add_read_output(command, choices);
  add_read_scope(command, choices);
  add_read_thresholds(command, choices);
}

void add_reading_commands(CLI::App& app) {
  add_read(app);
  add_serve(app);
}

}  // namespace ocrc::tools
