// Where ocrc keeps what it can make again, and how that stays bounded.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace ocrc::sdk {

// $XDG_CACHE_HOME, or ~/.cache.
std::filesystem::path user_cache_folder();

// $OCRC_CACHE_DIR, or "ocrc" in the user's cache folder.
std::filesystem::path cache_folder();

// Of the files in `folder` with this extension, removes all but the `count` written last.
void keep_newest(const std::filesystem::path& folder, std::string_view extension, size_t count);

}  // namespace ocrc::sdk
