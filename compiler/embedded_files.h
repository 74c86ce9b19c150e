// The kernels and the target records, built into the compiler by embed_files.cmake.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ocrc::compiler {

// By path from the repository's root.
const std::map<std::string, std::string_view>& embedded_files();

}  // namespace ocrc::compiler
