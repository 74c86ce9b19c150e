#include "sdk/reading/unread.h"

#include <algorithm>
#include <map>

#include "sdk/models/catalogue.h"
#include "sdk/models/languages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

// About as many square characters fit in it.
float room_in(const Quad& box) { return length_of(box) / std::max(height_of(box), 1.0F); }

bool is_listed(const std::vector<std::string>& codes, const std::string& code) {
  return std::ranges::count(codes, code) != 0;
}

std::string way_out(const std::vector<const Script*>& unread) {
  std::vector<std::string> codes;
  std::vector<std::string> unlisted;
  bool default_reads_all = true;
  for (const Script* script : unread) {
    const std::string& code = script->usual_language;
    const auto reads_it = [&](const ListedRecogniser& one) {
      return is_listed(one.languages, code);
    };
    std::ranges::any_of(listed_recognisers(), reads_it) ? codes.push_back(code)
                                                        : unlisted.push_back(script->name);
    default_reads_all = default_reads_all && is_listed(languages_of_set(kDefaultModel), code);
  }
  std::vector<std::string> advice;
  if (default_reads_all) {
    advice.push_back(
        std::format("Use --model {}, or add --lang {}.", kDefaultModel, join(codes, ",")));
  } else if (!codes.empty()) {
    advice.push_back(
        std::format("Add --lang {}; `ocrc languages` lists other languages.", join(codes, ",")));
  }
  if (!unlisted.empty()) {
    advice.push_back(std::format("For {}, add --lang REC.onnx with a recogniser of your own.",
                                 join(unlisted, " and ")));
  }
  return join(advice, " ");
}

}  // namespace

bool is_mostly_unread(const Page& page) {
  if (page.unread.empty()) return false;
  float balance = 0;
  for (const UnreadLine& line : page.unread) balance += room_in(line.box);
  for (const Line& line : page.lines) balance -= line.text.empty() ? 0 : room_in(line.box);
  return balance > 0;
}

std::string describe_unread(const Page& page) {
  if (page.unread.empty()) return {};
  std::map<std::string, size_t> counts;
  for (const UnreadLine& line : page.unread) ++counts[line.tag()];
  std::vector<const Script*> unread;
  std::vector<std::string> names;
  for (const auto& [key, count] : counts) {
    const Script* script = find_script(key);  // null in a plan from a later version
    names.push_back(script == nullptr ? key : std::format("{} ({})", script->name, key));
    if (script != nullptr) unread.push_back(script);
  }
  const size_t all =
      page.unread.size() +
      std::ranges::count(page.lines, false, [](const Line& line) { return line.text.empty(); });
  return std::format("{} of {} line{} not read, as the model lacks the letters of {}.\n  {}",
                     page.unread.size(), all,
                     all == 1                  ? " was"
                     : page.unread.size() == 1 ? "s was"
                                               : "s were",
                     join(names, " and "), way_out(unread));
}

}  // namespace ocrc::sdk
