// A tuning file as `ocrc tune` keeps it: the tiles that the compiler reads, and the search so far.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/tuning/tuning.h"
#include "tools/tuning/search.h"

namespace ocrc::tools {

struct TuningFile {
  compiler::Tuning tuning;
  // Of the whole model, when its tiles were last timed together; zero until then.
  double untuned_ms = 0;
  double tuned_ms = 0;
  SearchHistory search;
};

// An empty one if the file is absent.
TuningFile open_tuning_file(const std::filesystem::path& file, const std::string& target);
void save(const TuningFile& file);

}  // namespace ocrc::tools
