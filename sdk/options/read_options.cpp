#include "sdk/options/read_options.h"

#include <algorithm>

#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

// One for each kind of option. False if the text will not do.
bool parse(const Option& /*option*/, std::string_view text, bool& flag) {
  const std::string word = lower_case(std::string(text));
  flag = word.empty() || word == "true" || word == "1";
  return flag || word == "false" || word == "0";
}

template <typename Number>
bool parse(const Option& option, std::string_view text, std::optional<Number>& number) {
  number = number_in<Number>(text);
  return number && *number >= option.least && *number <= option.most;
}

bool parse(const Option& /*option*/, std::string_view text, std::string& field) {
  field = text;
  return true;
}

bool parse(const Option& option, std::string_view text, uint32_t& choice) {
  const std::vector<std::string> names = split(text, ',');
  for (const std::string& name : names) {
    const auto found = std::ranges::find(option.values, name, &NamedValue::name);
    if (found == option.values.end()) return false;
    choice = (option.repeats ? choice : 0) | found->value;
  }
  return option.repeats || names.size() == 1;
}

bool parse(const Option& option, std::string_view text, std::vector<Format>& formats) {
  for (const std::string& name : split(text, ',')) {
    uint32_t choice = 0;
    if (!parse(option, name, choice)) return false;
    const auto format = static_cast<Format>(choice);
    if (std::ranges::count(formats, format) == 0) formats.push_back(format);
  }
  return true;
}

bool parse(const Option& /*option*/, std::string_view text, PageRanges& pages) {
  pages = PageRanges::parse(text).value_or(PageRanges());
  return !pages.empty();
}

bool parse(const Option& /*option*/, std::string_view text, std::vector<ocrc_region>& regions) {
  std::vector<uint32_t> numbers;
  for (const std::string& field : split(text, ',')) {
    const auto number = number_in<uint32_t>(field);
    if (!number) return false;
    numbers.push_back(*number);
  }
  if (numbers.size() != 4 || numbers[2] == 0 || numbers[3] == 0) return false;
  regions.push_back({numbers[0], numbers[1], numbers[2], numbers[3]});
  return true;
}

// One for each kind of option that is given.
std::string spelt(const auto& value) { return std::format("{}", value); }
std::string spelt(const PageRanges& pages) { return pages.text(); }
std::string spelt(Format format) { return std::string(facts_of(format).name); }
std::string spelt(const ocrc_region& region) {
  const auto& [left, top, width, height] = region;
  return std::format("{},{},{},{}", left, top, width, height);
}

template <typename Value>
std::string spelt(const std::optional<Value>& value) {
  return spelt(*value);
}

template <typename Value>
std::string spelt(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) text += spelt(value) + ' ';
  return text;
}

bool is_given(const ReadChoices& choices, const Option& option) {
  return std::visit(
      [&](auto field) {
        if constexpr (requires { (choices.*field).empty(); }) {
          return !(choices.*field).empty();
        } else {
          return static_cast<bool>(choices.*field);
        }
      },
      option.field);
}

void check_exclusions(const ReadChoices& choices, FrontEnd front_end) {
  for (const Option& option : option_table()) {
    if (option.excludes.empty() || !is_given(choices, option)) continue;
    for (const std::string& name : split(option.excludes, ',')) {
      if (const Option& other = *find_option(name); is_given(choices, other)) {
        throw UsageError(
            std::format("{} excludes {}", option.spelling(front_end), other.spelling(front_end)));
      }
    }
  }
}

Format implied_format(const ReadChoices& choices, const std::filesystem::path& output,
                      FrontEnd front_end) {
  if (!output.has_extension() || names_folder(output)) {
    const bool boxes = choices.words || choices.characters || choices.detect_only;
    return boxes ? Format::kJson : Format::kText;
  }
  if (const auto format = format_by_extension(output)) return *format;
  throw UsageError(std::format("the format of {} cannot be told from its extension: give {}",
                               output.string(), find_option("format")->spelling(front_end)));
}

// To the runtime, zero is the default, and a negative number is zero.
float setting(std::optional<float> given) { return given == 0.0F ? -1 : given.value_or(0); }

}  // namespace

std::string wanted_by(const Option& option) {
  if (option.is<Option::Flag>()) return "true or false";
  if (option.is<Option::Text>()) return "text";
  if (option.is<Option::Regions>()) {
    return std::format("{} in whole pixels, such as {}", option.form, option.example);
  }
  if (option.is<Option::Pages>()) {
    return std::format("pages from 1 and rising ranges, such as {}", option.example);
  }
  if (option.values.empty()) {
    return std::format("a {}number in the range {} to {}",
                       option.is<Option::Count>() ? "whole " : "", option.least, option.most);
  }
  std::vector<std::string> names;
  for (const NamedValue& value : option.values) names.push_back(std::format("'{}'", value.name));
  return (option.repeats ? "any of " : "one of ") + join(names, ", ");
}

void set_option(ReadChoices& choices, const Option& option, std::string_view text,
                FrontEnd front_end) {
  if (!std::visit([&](auto field) { return parse(option, text, choices.*field); }, option.field)) {
    throw UsageError(std::format("{} cannot be '{:.80}': give {}", option.spelling(front_end), text,
                                 wanted_by(option)));
  }
}

void settle_format(ReadChoices& choices, const std::filesystem::path& output, FrontEnd front_end) {
  check_exclusions(choices, front_end);
  if (choices.formats.empty()) choices.formats = {implied_format(choices, output, front_end)};
  if (choices.formats.size() > 1 && !names_folder(output)) {
    throw UsageError(std::format(
        "several formats need {}",
        front_end == FrontEnd::kHttp ? "a request each" : "a folder as the output, such as out/"));
  }
  const auto refuse = [&](std::string_view name, Format format, std::string_view better = "json") {
    throw UsageError(std::format("{} has no place in {} output: use {} {}",
                                 find_option(name)->spelling(front_end), facts_of(format).name,
                                 find_option("format")->spelling(front_end), better));
  };
  const auto is_json = [](Format format) { return format == Format::kJson; };
  const auto shows_words = [&](Format format) {
    return is_json(format) || (facts_of(format).words && facts_of(format).boxes);
  };
  if (choices.characters && std::ranges::none_of(choices.formats, is_json)) {
    refuse("characters", choices.format());
  }
  if (choices.words && std::ranges::none_of(choices.formats, shows_words)) {
    refuse("words", choices.format());
  }
  if (choices.figures && std::ranges::count(choices.formats, Format::kMarkdown) == 0) {
    refuse("figures", choices.format(), "markdown");
  }
  for (const Format format : choices.formats) {
    if (choices.detect_only && !facts_of(format).boxes) refuse("detect_only", format);
    if (format == Format::kCsv && (choices.skip & kSkipDocument) != 0) refuse("skip", format);
  }
}

std::string text_of(const ReadChoices& choices) {
  std::string text;
  for (const Option& option : option_table()) {
    if (!is_given(choices, option)) continue;
    const std::string value =
        std::visit([&](auto field) { return spelt(choices.*field); }, option.field);
    text += std::format("{} {} {}\n", option.name, value.size(), value);
  }
  return text;
}

ocrc_read_options runtime_options(const ReadChoices& choices) {
  ocrc_read_options options{.struct_size = sizeof(ocrc_read_options),
                            .flags = choices.skip & ~kSkipDocument,
                            .order = static_cast<ocrc_reading_order>(choices.order),
                            .allow = choices.allow.c_str(),
                            .deny = choices.deny.c_str(),
                            .regions = choices.regions.data(),
                            .region_count = static_cast<uint32_t>(choices.regions.size())};
  for (const Option& option : option_table()) {
    if (option.runtime_flag != 0 && is_given(choices, option)) options.flags |= option.runtime_flag;
    if (option.runtime_number != nullptr) {
      options.*option.runtime_number = setting(choices.*std::get<Option::Number>(option.field));
    }
  }
  for (const Format format : choices.formats) {
    if (facts_of(format).words) options.flags |= OCRC_READ_WORDS;
  }
  if (tree_use(choices) != TreeUse::kNone) options.flags |= OCRC_READ_WORDS;
  if (choices.detect_only) options.flags &= ~OCRC_READ_WORDS;
  return options;
}

}  // namespace ocrc::sdk
