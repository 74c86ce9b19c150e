// From `--lang` to the recognisers that it adds to a set.
#pragma once

#include <string>
#include <vector>

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

// A named set, and what `--lang` adds to it.
struct ModelChoice {
  std::string name;
  std::vector<std::string> languages;  // each a language's code, or the path of a REC
};

// Needs no download. Fails on one that is neither a known language nor a file.
void check_languages(const std::vector<std::string>& languages);

// Fetches a recogniser for each script in which the set lacks one of these languages.
void add_languages(const std::vector<std::string>& languages, OcrFiles& files);

// The codes of the languages that the dictionary of a named set, or of a REC's file, fully covers.
std::vector<std::string> languages_of(const std::string& model);

// Text that changes when the set's files, its languages or theirs do. Nothing is downloaded for it.
std::string fingerprint_of(const ModelChoice& model);
// Likewise, of a REC's file with its config and its external data.
std::string fingerprint_of_rec(const std::filesystem::path& file);

}  // namespace ocrc::sdk
