// The networks that are part of the program: the files in models/.
#pragma once

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

inline constexpr char kBuiltInModel[] = "latin-mini";

OcrFiles built_in_model();

// An ONNX file's content.
std::string_view built_in_script_classifier();

}  // namespace ocrc::sdk
