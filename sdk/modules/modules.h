// Parts of the program that are loaded on demand, so that their libraries do not slow its start.
#pragma once

#include <filesystem>
#include <vector>

namespace ocrc::sdk {

constexpr const char* kFormatsModule = "libocrc_formats.so";

// A module or a helper program lies beside the program or Python's module, or in lib/ocrc or
// ../lib/ocrc from there.
std::filesystem::path part_path(const char* file);

void* module_function(const char* file, const char* function);

// The files of this build of the compiler. If one changes, so may a plan.
std::vector<std::filesystem::path> compiler_binaries();

}  // namespace ocrc::sdk
