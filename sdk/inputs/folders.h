// The pictures that a command's arguments stand for.
#pragma once

#include <filesystem>
#include <vector>

namespace ocrc::sdk {

// Keeps the order given. A folder stands for the pictures in and below it, known by their
// extensions and sorted by name, with numbers by value; hidden files and folders are left out.
// Anything else is passed on, to be reported when it is read. So is a folder that cannot be listed,
// or that was named and holds no picture.
std::vector<std::filesystem::path> expand_folders(const std::vector<std::filesystem::path>& paths);

}  // namespace ocrc::sdk
