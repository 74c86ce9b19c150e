// The input files of an archive, and where each is mirrored in the output folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sdk/archive/record.h"

namespace ocrc::sdk {

struct ArchiveSource {
  std::filesystem::path path;  // as it was given, or found
  size_t argument = 0;         // the place of the path that led to it
  // These three start at the output folder.
  std::string location;  // tells it from any other file, however that is named
  std::string target;    // where a link leads; else the same
  std::string mirror;    // below the deepest folder that holds all the arguments
};

// `folder` is canonical. Each file comes once. The outputs of earlier runs are left out, unless
// there is nothing else.
std::vector<ArchiveSource> find_sources(const std::vector<std::filesystem::path>& arguments,
                                        const std::filesystem::path& folder, const Record& record);

}  // namespace ocrc::sdk
