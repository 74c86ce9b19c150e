// What a plan is made from.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compile.h"

namespace ocrc::sdk {

struct Provenance {
  // For the plan. They name no folder, so that it is the same wherever it is made.
  std::map<std::string, std::string> facts;
  // For a build system: every file that was read.
  std::vector<std::filesystem::path> files;

  // `content`, if not empty, stands for the file's.
  void add_network(const std::string& role, const std::filesystem::path& file,
                   const compiler::ModelSummary& summary, std::string_view content = {});
};

}  // namespace ocrc::sdk
