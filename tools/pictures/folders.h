// The pictures that a command's arguments stand for.
#pragma once

#include <filesystem>
#include <vector>

namespace ocrc::tools {

// Keeps the order given. A folder stands for the pictures in and below it, known by their
// extensions and sorted by path; hidden files and folders are left out. A folder with no picture
// is an error. Anything else is passed on unchecked, to be reported when it is read.
std::vector<std::filesystem::path> expand_folders(const std::vector<std::filesystem::path>& paths);

}  // namespace ocrc::tools
