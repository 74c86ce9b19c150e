#include "sdk/models/language_choice.h"

#include <algorithm>
#include <map>
#include <set>

#include "sdk/models/built_in.h"
#include "sdk/models/catalogue.h"
#include "sdk/models/languages.h"
#include "sdk/models/paddle_config.h"
#include "sdk/models/sha256.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

using Codes = std::vector<std::string>;
using LanguagesByScript = std::map<std::string, std::set<std::string>>;

bool has(const Codes& codes, const std::string& code) {
  return std::ranges::find(codes, code) != codes.end();
}

// PaddleOCR exports a model as a folder.
fs::path rec_file(const std::string& given) {
  std::error_code ignored;
  const fs::path file =
      fs::is_directory(given, ignored) ? fs::path(given) / "inference.onnx" : fs::path(given);
  if (fs::is_regular_file(file, ignored)) return file;
  if (given.ends_with(".onnx") || given.find('/') != std::string::npos) {
    fail("{}: no such file.\n  Give a recogniser's ONNX file, or a language's code.",
         file.string());
  }
  fail("\"{}\" is not a language's code.\n  `ocrc languages` lists them, such as ru, ko and ar.",
       given);
}

Codes languages_of(const OcrFiles& files) {
  // The catalogue answers sooner than a long dictionary.
  if (!files.name.empty() && files.name != kBuiltInModel) return languages_of_set(files.name);
  return Repertoire(load_dictionary(files)).language_codes();
}

[[noreturn]] void refuse(const Language& language, const OcrFiles& files) {
  constexpr const char* kWayOut = "Give --lang the ONNX file of a recogniser of your own.";
  const Repertoire own(load_dictionary(files));
  const std::string script = language.script.substr(0, 4);
  if (!own.has(*find_script(script))) {
    fail("--lang {}: no recogniser in the catalogue reads {}.\n  {}", language.code, language.name,
         kWayOut);
  }
  fail("--lang {}: no recogniser in the catalogue has all the letters of {}; {} lacks {}.\n  {}",
       language.code, language.name, files.name.empty() ? files.rec.string() : files.name,
       own.lacks(language), kWayOut);
}

// A line's picture shows its script and not its language, so one recogniser must serve them all.
std::string repository_for(const std::set<std::string>& codes, const OcrFiles& files) {
  const auto all = listed_recognisers();
  const auto first_with = [&](const auto& wanted) {
    return std::ranges::find_if(all, [&](const ListedRecogniser& one) {
      return std::ranges::all_of(wanted,
                                 [&](const auto& code) { return has(one.languages, code); });
    });
  };
  if (const auto found = first_with(codes); found != all.end()) return found->repository;
  for (const std::string& code : codes) {
    if (first_with(Codes{code}) == all.end()) refuse(*find_language(code), files);
  }
  fail("no one recogniser reads all of {}, which share a script.\n  Leave some out of --lang.",
       join({codes.begin(), codes.end()}, ", "));
}

}  // namespace

void check_languages(const Codes& languages) {
  for (const std::string& given : languages) {
    if (find_language(given) == nullptr) rec_file(given);
  }
}

void add_languages(const Codes& languages, OcrFiles& files) {
  LanguagesByScript wanted;
  for (const std::string& given : languages) {
    if (const Language* language = find_language(given)) {
      wanted[language->script].insert(language->code);
    } else if (const fs::path file = rec_file(given);
               std::ranges::count(files.further, file, &FurtherRec::file) == 0) {
      files.further.push_back({.file = file});
    }
  }
  const auto drop_served = [&](const Codes& served) {
    std::erase_if(wanted, [&](const auto& script) {
      return std::ranges::all_of(script.second, [&](auto& code) { return has(served, code); });
    });
  };
  if (!wanted.empty()) drop_served(languages_of(files));
  for (const FurtherRec& own : files.further) {
    if (!wanted.empty()) drop_served(languages_of(OcrFiles{.rec = own.file}));
  }
  // All are chosen before any is fetched, so that a refusal costs no download.
  LanguagesByScript chosen;
  for (const auto& [script, codes] : wanted) {
    chosen[repository_for(codes, files)].insert(codes.begin(), codes.end());
  }
  for (const auto& [repository, codes] : chosen) {
    files.further.push_back({fetch_recogniser(repository), {codes.begin(), codes.end()}});
  }
}

Codes languages_of(const std::string& model) {
  if (model == kBuiltInModel) return languages_of(built_in_model());
  return is_model_name(model) ? languages_of_set(model)
                              : languages_of(OcrFiles{.rec = rec_file(model)});
}

std::string fingerprint_of(const ModelChoice& model) {
  std::string text = model_fingerprint(model.name) + sha256(built_in_script_classifier());
  std::set<std::string> codes;
  for (const std::string& given : model.languages) {
    if (const Language* language = find_language(given)) {
      codes.insert(language->code);
    } else {
      text += fingerprint_of_rec(rec_file(given));
    }
  }
  for (const std::string& code : codes) {
    text += ' ' + code;
    for (const ListedRecogniser& one : listed_recognisers()) {
      if (has(one.languages, code)) text += repository_fingerprint(one.repository);
    }
  }
  return text;
}

std::string fingerprint_of_rec(const fs::path& file) {
  std::string text = file_sha256(file);
  for (const fs::path& data : compiler::summarise_model(file).data_files) text += file_sha256(data);
  const fs::path config = config_beside(file);
  return config.empty() ? text : text + file_sha256(config);
}

}  // namespace ocrc::sdk
