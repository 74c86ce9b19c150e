#include "sdk/models/settings.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <vector>

#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

constexpr const char* kOrder = "The order of its input's channels";
constexpr const char* kMean = "Its input is (pixel / 255 - mean) / std";
constexpr const char* kStd = "Likewise";

SettingKind for_read_option(std::string_view role, std::string_view key, std::string_view name) {
  const Option& option = *find_option(name);
  return {role, key, option.spelling(FrontEnd::kCommandLine), option.form, option.help, &option};
}

// Empty unless all are numbers within the limits. A list may be written as Python prints one.
std::vector<float> numbers_in(std::string text, float least, float most) {
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",[]()").find(c) != std::string::npos; }, ' ');
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  std::vector<float> numbers;
  while (!(stream >> std::ws).eof()) {
    float number = 0;
    if (!(stream >> number) || number < least || number > most) return {};
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

std::span<const SettingKind> setting_kinds() {
  static const SettingKind kKinds[] = {
      for_read_option("det", "thresh", "pixel_threshold"),
      for_read_option("det", "box_thresh", "box_threshold"),
      for_read_option("det", "unclip_ratio", "unclip_ratio"),
      for_read_option("rec", "squeeze", "squeeze"),
      {"rec", "use_space_char", "--use-space-char", "true|false", "REC's last class is the space"},
      {"det", "img_mode", "--det-img-mode", "BGR|RGB", kOrder},
      {"det", "mean", "--det-mean", "A,B,C", kMean},
      {"det", "std", "--det-std", "A,B,C", kStd},
      {"rec", "img_mode", "--rec-img-mode", "BGR|RGB", kOrder},
      {"rec", "mean", "--rec-mean", "A,B,C", kMean},
      {"rec", "std", "--rec-std", "A,B,C", kStd},
      {"rec", "height", "--rec-height", "N", "Its input's height, where the file leaves it open"},
      {"cls", "img_mode", "--cls-img-mode", "BGR|RGB", kOrder},
      {"cls", "mean", "--cls-mean", "A,B,C", kMean},
      {"cls", "std", "--cls-std", "A,B,C", kStd},
      {"cls", "height", "--cls-height", "N", "Its input's height, where the file leaves it open"},
      {"cls", "width", "--cls-width", "N", "Likewise"},
  };
  return kKinds;
}

Settings::Settings(std::string_view role, const SettingTexts& given) : role_(role) {
  for (const SettingKind& kind : setting_kinds()) {
    if (kind.role == role && given.contains(kind.name())) {
      offer(std::string(kind.key), given.at(kind.name()), kind.flag);
    }
  }
}

void Settings::offer(const std::string& key, std::string text, std::string place) {
  values_.emplace(key, Offer{std::move(text), std::move(place)});
}

void Settings::offer_metadata(const std::map<std::string, std::string>& metadata,
                              const std::string& file) {
  for (const auto& [key, text] : metadata) {
    if (!flag_of(key).empty()) offer(key, text, std::format("{}: metadata \"{}\"", file, key));
  }
}

void Settings::offer_usual(const std::map<std::string, std::string>& usual) {
  for (const auto& [key, text] : usual) offer(key, text, "");
}

std::string Settings::flag_of(std::string_view key) const {
  for (const SettingKind& kind : setting_kinds()) {
    if (kind.role == role_ && kind.key == key) return kind.flag;
  }
  return "";
}

void Settings::refuse(const std::string& key, std::string_view expected) const {
  const auto& [text, place] = values_.at(key);
  const std::string fault = std::format("{} is \"{}\", but must be {}.", place, text, expected);
  if (place == flag_of(key)) throw UsageError(fault);
  fail("{}\n  Correct it, or give {}.", fault, flag_of(key));
}

void Settings::use(const std::string& key, const std::string& text) {
  used_[role_ + "." + key] = text;
  if (values_.at(key).place.empty()) assumed_ += (assumed_.empty() ? "" : "; ") + key + " " + text;
}

float Settings::number(const std::string& key, float least, float most) {
  const std::vector<float> numbers = numbers_in(values_.at(key).text, least, most);
  if (numbers.size() != 1) refuse(key, std::format("a number from {} to {}", least, most));
  use(key, std::format("{}", numbers[0]));
  return numbers[0];
}

float Settings::read_option(const std::string& key) {
  const Option& option = *std::ranges::find(setting_kinds(), key, &SettingKind::key)->read_option;
  return number(key, static_cast<float>(option.least), static_cast<float>(option.most));
}

int Settings::size(const std::string& key) {
  const float pixels = number(key, 1, 1024);
  if (pixels != std::floor(pixels)) refuse(key, "a whole number");
  return static_cast<int>(pixels);
}

std::array<float, 3> Settings::triple(const std::string& key, float least, float most) {
  const std::vector<float> numbers = numbers_in(values_.at(key).text, least, most);
  if (numbers.size() != 3) refuse(key, std::format("three numbers from {} to {}", least, most));
  use(key, std::format("{},{},{}", numbers[0], numbers[1], numbers[2]));
  return {numbers[0], numbers[1], numbers[2]};
}

bool Settings::choice(const std::string& key, const std::string& yes, const std::string& no) {
  const std::string text = lower_case(values_.at(key).text);
  const bool is_yes = text == lower_case(yes);
  if (!is_yes && text != lower_case(no)) refuse(key, std::format("{} or {}", yes, no));
  use(key, is_yes ? yes : no);
  return is_yes;
}

}  // namespace ocrc::sdk
