// The file that holds this code: the program, or a module that another program has loaded.
#pragma once

#include <filesystem>

namespace ocrc::tools {

std::filesystem::path own_binary();

}  // namespace ocrc::tools
