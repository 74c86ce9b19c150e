// The plans that were compiled from model names for this machine's devices.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "tools/models/ocr_files.h"

namespace ocrc::tools {

// The name changes with the models' contents, the device and this build of the compiler.
std::filesystem::path cached_plan_path(const OcrFiles& files, std::string_view device_facts);

// Also removes the oldest plans. A cache that cannot be written gives a note, not an error.
void store_cached_plan(const std::filesystem::path& path, std::span<const uint8_t> plan);

}  // namespace ocrc::tools
