// Paths from settings that no shell has expanded, as in a Dockerfile or a CI job's `env`.
#pragma once

#include <filesystem>
#include <string>

namespace ocrc::sdk {

// Replaces a leading `~` or `~USER`, then `$NAME` and `${NAME}`. What is unknown stays as it is.
std::filesystem::path expanded_path(const std::string& path);

}  // namespace ocrc::sdk
