#include "sdk/compiling/depfile.h"

#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

std::string escaped(const std::filesystem::path& file) {
  const std::string name = file.string();
  if (name.find_first_of("\n\r\t") != std::string::npos) {
    fail("{} cannot be named in a depfile, since it holds a tab or a line end.\n  Rename it.",
         name);
  }
  std::string text;
  for (const char c : name) {
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs) {
  std::string rule = escaped(output) + ":";
  std::string empty_rules;  // so that Make does not stop at an input that has gone
  for (const std::filesystem::path& input : inputs) {
    rule += " \\\n  " + escaped(input);
    empty_rules += escaped(input) + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace ocrc::sdk
