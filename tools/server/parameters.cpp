#include "tools/server/parameters.h"

#include <algorithm>

#include "sdk/options/read_options.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"

namespace ocrc::tools {
namespace {

using sdk::Json;
using sdk::Option;
using sdk::Scope;

constexpr sdk::Format kDefaultFormat = sdk::Format::kJson;

bool bears_on(const Option& option, Task task) {
  if (task == Task::kDrawPage) return option.scope >= Scope::kInputs;
  return option.scope != Scope::kDrawing && (task == Task::kRead || option.scope != Scope::kPages);
}

Json schema_of_one(const Option& option) {
  if (option.is<Option::Flag>()) return {{"type", "boolean"}, {"default", false}};
  if (option.is<Option::Number>()) {
    return {{"type", "number"}, {"minimum", option.least}, {"maximum", option.most}};
  }
  if (option.is<Option::Count>()) {
    return {{"type", "integer"},
            {"minimum", static_cast<int64_t>(option.least)},
            {"maximum", static_cast<int64_t>(option.most)}};
  }
  Json schema{{"type", "string"}};
  if (option.is<Option::Regions>()) schema["pattern"] = R"(^\d+,\d+,\d+,\d+$)";
  const uint32_t usual =
      option.is<Option::FormatName>() ? static_cast<uint32_t>(kDefaultFormat) : 0;
  for (const auto& [name, value] : option.values) {
    schema["enum"].push_back(name);
    if (value == usual) schema["default"] = name;
  }
  return schema;
}

Json describe(const Option& option) {
  Json row{{"name", option.name}, {"in", "query"}, {"description", std::string(option.help) + "."}};
  const Json one = schema_of_one(option);
  row["schema"] = option.repeats ? Json{{"type", "array"}, {"items", one}} : one;
  if (!option.example.empty()) {
    row["example"] = option.repeats ? Json::array({option.example}) : Json(option.example);
  }
  return row;
}

}  // namespace

sdk::ReadChoices choices_from(Task task, const std::vector<Parameter>& parameters) try {
  sdk::ReadChoices choices;
  std::vector<const Option*> given;
  for (const auto& [name, value] : parameters) {
    const Option* option = sdk::find_option(name);
    // /v1/recognize is /v1/ocr with recognize_only, so it takes what that does.
    if (option == nullptr || !bears_on(*option, task == Task::kRecognize ? Task::kRead : task)) {
      refuse(kBadRequest, "there is no parameter `{}` here. See /openapi.yaml.", name);
    }
    if (!option->repeats && !option->is<Option::Flag>() && std::ranges::count(given, option) != 0) {
      refuse(kBadRequest, "{} is given twice.", name);
    }
    given.push_back(option);
    sdk::set_option(choices, *option, value, sdk::FrontEnd::kHttp);
  }
  if (choices.formats.empty()) choices.formats = {kDefaultFormat};
  if (task == Task::kRecognize) choices.recognize_only = true;
  sdk::settle_format(choices, {}, sdk::FrontEnd::kHttp);
  return choices;
} catch (const sdk::UsageError& error) {
  refuse(kBadRequest, "{}.", error.what());
}

std::vector<std::string> describe_parameters(Task task) {
  std::vector<std::string> rows;
  for (const Option& option : sdk::option_table()) {
    if (bears_on(option, task)) rows.push_back(describe(option).dump());
  }
  return rows;
}

}  // namespace ocrc::tools
