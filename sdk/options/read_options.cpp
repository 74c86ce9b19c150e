#include "sdk/options/read_options.h"

#include <charconv>

#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

Format implied_format(const ReadChoices& choices) {
  if (!choices.output.has_extension()) {
    const bool boxes = choices.words || choices.characters || choices.detect_only;
    return boxes ? Format::kJson : Format::kText;
  }
  if (const auto format = format_by_extension(choices.output)) return *format;
  throw UsageError(std::format("the format of {} cannot be told from its extension: give --format",
                               choices.output.string()));
}

// To the runtime, zero is the default, and a negative number is zero.
float setting(std::optional<float> given) { return given == 0.0F ? -1 : given.value_or(0); }

}  // namespace

ocrc_region parse_region(const std::string& text) {
  std::vector<uint32_t> numbers;
  const std::vector<std::string> fields = split(text, ',');
  for (const std::string& field : fields) {
    uint32_t number = 0;
    const char* end = field.data() + field.size();
    const auto [stop, error] = std::from_chars(field.data(), end, number);
    if (error == std::errc() && stop == end) numbers.push_back(number);
  }
  if (fields.size() != 4 || numbers.size() != 4 || numbers[2] == 0 || numbers[3] == 0) {
    throw UsageError(std::format(
        "--region {}: give LEFT,TOP,WIDTH,HEIGHT in whole pixels, such as 0,100,640,80", text));
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Format output_format(const ReadChoices& choices) {
  const FormatFacts& facts = facts_of(choices.format ? *choices.format : implied_format(choices));
  const auto refuse = [&](const char* option) {
    throw UsageError(
        std::format("{} has no place in {} output: use --format json", option, facts.name));
  };
  if (facts.format != Format::kJson) {
    if (choices.characters) refuse("--characters");
    if (choices.words && !(facts.words && facts.boxes)) refuse("--words");
    if (choices.detect_only && !facts.boxes) refuse("--detect-only");
  }
  return facts.format;
}

JsonDetail json_detail(const ReadChoices& choices) {
  return {.words = choices.words || choices.characters,
          .characters = choices.characters,
          .regions = !choices.regions.empty()};
}

ocrc_read_options runtime_options(const ReadChoices& choices) {
  const bool words = json_detail(choices).words || facts_of(output_format(choices)).words;
  return {.struct_size = sizeof(ocrc_read_options),
          .pixel_threshold = setting(choices.pixel_threshold),
          .box_threshold = setting(choices.box_threshold),
          .unclip_ratio = setting(choices.unclip_ratio),
          .squeeze = setting(choices.squeeze),
          .line_threshold = setting(choices.line_threshold),
          .flags = (choices.detect_only ? OCRC_READ_DETECT_ONLY
                    : words             ? OCRC_READ_WORDS
                                        : 0) |
                   (choices.no_turning ? OCRC_READ_NO_TURNING : 0),
          .order = choices.order,
          .allow = choices.allow.c_str(),
          .deny = choices.deny.c_str(),
          .regions = choices.regions.data(),
          .region_count = static_cast<uint32_t>(choices.regions.size())};
}

}  // namespace ocrc::sdk
