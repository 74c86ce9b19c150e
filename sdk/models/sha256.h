// SHA-256, as 64 lower-case hexadecimal digits.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ocrc::sdk {

std::string sha256(std::string_view bytes);

// Remembered in the cache folder for as long as the file is unchanged, so that a warm start
// need not read tens of megabytes of models.
std::string file_sha256(const std::filesystem::path& file);

}  // namespace ocrc::sdk
