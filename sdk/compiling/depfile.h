// A rule for Make, Ninja or CMake, as a C compiler's -MD -MP writes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ocrc::sdk {

std::string depfile_text(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs);

}  // namespace ocrc::sdk
