// Options that several commands of the ocrc program have.
#pragma once

#include "tools/command_line/shared_commands.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {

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

inline void add_output(CLI::App& command, std::filesystem::path& file, const char* description) {
  command.add_option("-o,--output", file, description)
      ->type_name("FILE")
      ->default_str(file.string());
}

inline CLI::Option* add_languages(CLI::App& command, std::vector<std::string>& languages) {
  return command
      .add_option("--lang", languages,
                  "Also read these: codes from `ocrc languages`, or recognisers' ONNX files")
      ->type_name("ru,ko")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_model(CLI::App& command, sdk::ModelArguments& arguments);

}  // namespace ocrc::tools
