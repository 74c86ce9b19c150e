#include "sdk/models/routing.h"

#include <algorithm>
#include <set>

#include "sdk/models/languages.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

using Readers = std::map<std::string, uint32_t>;  // by a script's key

std::set<std::string> scripts_asked_for(const FurtherRec& source, const Repertoire& letters) {
  std::set<std::string> keys;
  for (const std::string& code : source.languages) {
    const Language& language = *find_language(code);
    keys.insert(language.script);
    if (const std::string lacking = letters.lacks(language); !lacking.empty()) {
      note("{} lacks these letters of {}: {}", source.file.string(), language.name, lacking);
    }
  }
  return keys;
}

// Whether `one` has a language in that script which `other` lacks.
bool outdoes(const Repertoire& one, const Repertoire& other, const Script& script) {
  return std::ranges::any_of(languages(), [&](const Language& language) {
    return language.script == script.key && one.lacks(language).empty() &&
           !other.lacks(language).empty();
  });
}

// Those that no other reads, and those in which it has all of REC's languages and more.
std::set<std::string> scripts_added_by(const Repertoire& letters, const Repertoire& rec,
                                       const Readers& readers) {
  std::set<std::string> keys;
  for (const Script& script : scripts()) {
    const auto reader = readers.find(script.key);
    if (reader == readers.end() ? letters.has(script)
                                : reader->second == 0 && outdoes(letters, rec, script) &&
                                      !outdoes(rec, letters, script)) {
      keys.insert(script.key);
    }
  }
  return keys;
}

}  // namespace

void route_scripts(const std::vector<std::string>& classes, std::span<const FurtherRec> further,
                   compiler::OcrSet& set) {
  const Repertoire rec(set.rec.dictionary);
  Readers readers;
  for (const Script& script : scripts()) {
    if (rec.has(script)) readers[script.key] = 0;
  }
  for (uint32_t i = 0; i < further.size(); ++i) {
    const Repertoire letters(set.further_recs[i].dictionary);
    std::set<std::string> keys = scripts_asked_for(further[i], letters);
    if (keys.empty()) keys = scripts_added_by(letters, rec, readers);
    if (keys.empty()) {
      fail(
          "--lang {}: its dictionary adds no script or language to the set's, so no line would go "
          "to it.\n  To read every line with it, give it to `ocrc compile` as --rec.",
          further[i].file.string());
    }
    for (const std::string& key : keys) readers[key] = i + 1;
    // Such as Chinese characters, for a recogniser of Japanese.
    for (const Script& script : scripts()) {
      if (letters.has(script)) readers.try_emplace(script.key, i + 1);
    }
    set.further_recs[i].program = std::format("rec{}", i + 2);
  }
  if (readers.empty()) return;
  for (const std::string& key : classes) {
    const Script* script = find_script(key);  // null for figures, which any recogniser reads
    const std::vector<std::string> parts = split(key, '-');
    compiler::ScriptClass& made = set.scripts.emplace_back(parts[0]);
    if (parts.size() > 1) made.language = parts[1];
    if (script == nullptr || readers.contains(key)) made.reader = readers[key];
    if (script != nullptr) made.twins = script->twins;
  }
}

}  // namespace ocrc::sdk
