// From the files of an OCR model set to a plan.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/compile.h"

namespace ocrc::tools {

struct OcrFiles {
  std::string name;  // of a set in the catalogue; otherwise empty
  std::filesystem::path det;
  std::filesystem::path rec;
  std::filesystem::path cls;         // may be empty
  std::filesystem::path dictionary;  // may be empty; overrides the one that comes with REC
  float squeeze = 0.85F;
};

// Every file that the plan depends on, in a fixed order, with an empty path for one not there.
std::vector<std::filesystem::path> source_files(const OcrFiles& files);

// Gathers the settings and the dictionary, and notes any that had to be assumed.
compiler::OcrSet load_ocr_set(const OcrFiles& files);

compiler::Compilation prepare_ocr_files(const OcrFiles& files, compiler::CompileOptions options);

// Adds a source's name and hash to the provenance. Its folder is left out, so that a plan is the
// same wherever it is made.
void record_source(const std::string& role, const std::filesystem::path& file,
                   compiler::CompileOptions& options);

}  // namespace ocrc::tools
