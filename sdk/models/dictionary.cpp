#include "sdk/models/dictionary.h"

#include <flatbuffers/util.h>

#include <algorithm>

#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

bool is_utf8(const std::string& text) {
  for (const char* at = text.c_str(); at < text.c_str() + text.size();) {
    if (flatbuffers::FromUTF8(&at) <= 0) return false;
  }
  return true;
}

std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::vector<std::string> parse_dictionary(std::string_view text, std::string_view source) {
  std::vector<std::string> entries = split_lines(with_line_feeds(std::string(text)));
  if (const auto bad = std::ranges::find_if_not(entries, is_utf8); bad != entries.end()) {
    fail("{}: line {} of the dictionary is not UTF-8.\n  Save it as UTF-8.", source,
         bad - entries.begin() + 1);
  }
  // Blanks after an entry are an editor's or a spreadsheet's leavings; a lone one is the entry.
  for (std::string& entry : entries) {
    while (entry.size() > 1 && (entry.back() == ' ' || entry.back() == '\t')) entry.pop_back();
  }
  while (!entries.empty() && entries.back().empty()) entries.pop_back();
  entries.erase(entries.begin(), std::ranges::find_if_not(entries, &std::string::empty));
  if (entries.empty()) fail("{}: the dictionary is empty.\n  List one character a line.", source);
  return entries;
}

}  // namespace ocrc::sdk
