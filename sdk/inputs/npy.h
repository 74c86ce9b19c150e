// NumPy's .npy files, of float32 or integers.
#pragma once

#include <filesystem>
#include <string>

#include "sdk/support/array.h"

namespace ocrc::sdk {

Array read_npy(const std::filesystem::path& file);
std::string to_npy(const ocrc_tensor& tensor);

}  // namespace ocrc::sdk
