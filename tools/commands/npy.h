// NumPy's .npy files, of float32 only.
#pragma once

#include <filesystem>
#include <string>

#include "tools/common/array.h"

namespace ocrc::tools {

Array read_npy(const std::filesystem::path& file);
std::string to_npy(const ocrc_tensor& tensor);

}  // namespace ocrc::tools
