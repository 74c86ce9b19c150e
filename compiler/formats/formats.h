// All that the compiler asks of ONNX's, GLSL's and SPIR-V's libraries. They are slow to load, so a
// program may link these functions, or the ones of sdk/modules/, which load them on demand.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/spirv_module.h"
#include "compiler/import/onnx_model.h"
#include "compiler/targets/target.h"

namespace ocrc::compiler {

// Any `content` is parsed in place of the file's.
OnnxModel load_onnx(const std::filesystem::path& file, std::string_view content = {});

// For a code of TensorProto.DataType.
std::string onnx_type_name(int64_t code);

// To validated SPIR-V. `source` may include the files under kernels/. Safe from several threads.
SpirvModule compile_glsl(const std::string& source, const Target& target);

// Empty when the module is valid for Vulkan 1.x.
std::string spirv_fault(std::span<const uint32_t> module, uint32_t vulkan_minor);

std::string spirv_tools_version();

}  // namespace ocrc::compiler
