// From the files of an OCR model set to a plan.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compile.h"
#include "sdk/models/provenance.h"
#include "sdk/models/settings.h"

namespace ocrc::sdk {

inline constexpr const char* kRoles[] = {"det", "rec", "cls"};

// A recogniser for the scripts that the set's own lacks.
struct FurtherRec {
  std::filesystem::path file;
  std::vector<std::string> languages;  // that it was fetched for; empty for the user's own
};

struct OcrFiles {
  std::string name;  // of a set in the catalogue; otherwise empty
  std::filesystem::path det;
  std::filesystem::path rec;
  std::filesystem::path cls;         // may be empty
  std::filesystem::path dictionary;  // may be empty; overrides the one that comes with REC
  SettingTexts settings;             // these override those that come with the networks
  // By role, for a set that is built into the program; its paths are then only names.
  std::map<std::string_view, std::string_view> contents;
  std::vector<FurtherRec> further;
  bool without_scripts = false;  // leaves out the classifier of scripts

  std::filesystem::path& file_of(std::string_view role) {
    return role == "det" ? det : role == "rec" ? rec : cls;
  }
  compiler::ModelSummary summary_of(std::string_view role) {
    return compiler::summarise_model(file_of(role), contents[role]);
  }
};

// Gathers the settings and the dictionary, and notes any that had to be assumed.
compiler::OcrSet load_ocr_set(const OcrFiles& files, Provenance* provenance = nullptr);

// REC's.
std::vector<std::string> load_dictionary(const OcrFiles& files);

// How the built-in classifier of scripts takes its pixels.
compiler::PictureModel script_classifier();

// How the set's "det", "rec" or "cls" takes its pixels.
compiler::PictureModel load_picture_model(const OcrFiles& files, std::string_view role,
                                          compiler::ModelSummary summary);

compiler::Compilation prepare_ocr_files(const OcrFiles& files, compiler::CompileOptions options,
                                        Provenance* provenance = nullptr);

}  // namespace ocrc::sdk
