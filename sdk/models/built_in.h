// The model set that is part of the program: the files in models/latin-mini.
#pragma once

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

inline constexpr char kBuiltInModel[] = "latin-mini";

OcrFiles built_in_model();

}  // namespace ocrc::sdk
