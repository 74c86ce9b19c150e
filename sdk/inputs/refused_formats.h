// Kinds of file that people give an OCR program, and that ocrc does not read.
#pragma once

#include <string>
#include <string_view>

#include "sdk/inputs/input_file.h"

namespace ocrc::sdk {

inline constexpr std::string_view kCameraRaw = "a camera's raw file";

// Such as "a JPEG XL picture". Empty if it is none that is known.
std::string_view refused_kind(const InputFile& file);

// `kind` may be empty.
[[noreturn]] void refuse_format(const std::string& label, std::string_view kind);

}  // namespace ocrc::sdk
