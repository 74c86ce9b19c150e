// The scripts that the classifier tells apart, and the languages that `--lang` names, as
// languages.json lists them. In `letters`, a-z stands for a range.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocrc::sdk {

struct Script {
  std::string key;  // ISO 15924; then "-vi" for the letters that only that language has
  std::string name;
  std::string letters;
  size_t enough = 0;  // of those, for a dictionary that is meant for it and not just for symbols
  std::string usual_language;
  std::string twins;  // as in plan.fbs
};

struct Language {
  std::string code;
  std::string name;
  std::string script;   // its key
  std::string letters;  // in lower case; of Chinese, Japanese and Korean, only the commonest
};

std::span<const Script> scripts();
std::span<const Language> languages();

// Null if there is none.
const Script* find_script(std::string_view key);
const Language* find_language(std::string_view code);

// What a recogniser's dictionary can spell.
class Repertoire {
 public:
  explicit Repertoire(const std::vector<std::string>& dictionary);

  bool has(const Script& script) const;
  // The language's letters that it lacks.
  std::string lacks(const Language& language) const;
  // Those of which it lacks none.
  std::vector<std::string> language_codes() const;

 private:
  std::set<char32_t> letters_;
};

}  // namespace ocrc::sdk
