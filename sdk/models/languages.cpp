#include "sdk/models/languages.h"

#include <flatbuffers/util.h>

#include <algorithm>

#include "sdk/outputs/unicode.h"
#include "sdk/support/json.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Script, key, name, letters, enough, usual_language,
                                                twins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Language, code, name, script, letters)

namespace {

const nlohmann::json& tables() {
  static const auto parsed = nlohmann::json::parse(
#include "languages.json.inc"
  );
  return parsed;
}

std::u32string expanded(std::string_view letters) {
  std::u32string all;
  while (!letters.empty()) {
    const char32_t letter = take_printable(letters);
    if (letter != '-') {
      all += letter;
      continue;
    }
    for (const char32_t last = take_printable(letters); all.back() < last;)
      all.push_back(all.back() + 1);
  }
  return all;
}

}  // namespace

std::span<const Script> scripts() {
  static const std::vector<Script> all = tables().at("scripts");
  return all;
}

std::span<const Language> languages() {
  static const std::vector<Language> all = tables().at("languages");
  return all;
}

const Script* find_script(std::string_view key) {
  const auto found = std::ranges::find(scripts(), key, &Script::key);
  return found == scripts().end() ? nullptr : &*found;
}

const Language* find_language(std::string_view code) {
  const auto found = std::ranges::find(languages(), lower_case(std::string(code)),
                                       [](const Language& one) { return lower_case(one.code); });
  return found == languages().end() ? nullptr : &*found;
}

Repertoire::Repertoire(const std::vector<std::string>& dictionary) {
  for (std::string_view entry : dictionary) {
    while (!entry.empty()) letters_.insert(take_printable(entry));
  }
}

bool Repertoire::has(const Script& script) const {
  const auto is_here = [&](char32_t letter) { return letters_.contains(letter); };
  return std::cmp_greater_equal(std::ranges::count_if(expanded(script.letters), is_here),
                                script.enough);
}

std::string Repertoire::lacks(const Language& language) const {
  std::string lacking;
  for (const char32_t letter : expanded(language.letters)) {
    if (!letters_.contains(letter)) flatbuffers::ToUTF8(letter, &lacking);
  }
  return lacking;
}

std::vector<std::string> Repertoire::language_codes() const {
  std::vector<std::string> codes;
  for (const Language& language : languages()) {
    if (lacks(language).empty()) codes.push_back(language.code);
  }
  return codes;
}

}  // namespace ocrc::sdk
