// GLSL to validated SPIR-V.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/targets/target.h"

namespace ocrc::compiler {

// `source` may include the files under kernels/. Safe to call from several threads.
std::vector<uint32_t> compile_glsl(const std::string& source, const Target& target);

}  // namespace ocrc::compiler
