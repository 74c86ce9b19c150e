// Reads the folder that --calibrate names.
#pragma once

#include "compiler/compile.h"
#include "sdk/models/provenance.h"

namespace ocrc::sdk {

// For a plain network, which has `inputs`, the folder may hold .npy files in place of pictures.
compiler::Calibration load_calibration(const std::filesystem::path& folder,
                                       const std::vector<std::string>& inputs,
                                       Provenance& provenance);

}  // namespace ocrc::sdk
