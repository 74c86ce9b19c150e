// The inference.yml that PaddleOCR exports beside a model.
#pragma once

#include <filesystem>

#include "compiler/compile.h"

namespace ocrc::tools {

// Empty when there is none.
std::filesystem::path config_beside(const std::filesystem::path& model);

// Each applies the config beside its model, and returns false when there is none. DET and REC may
// share a folder, so a config for the other one counts as none. A missing key is an error.
bool apply_det_config(compiler::OcrSet& set);
bool apply_rec_config(compiler::OcrSet& set);

}  // namespace ocrc::tools
