// Takes the place of compiler/formats/ in the program, and passes each call on to the module.
#include "sdk/modules/formats_module.h"
#include "sdk/modules/modules.h"

namespace ocrc::compiler {
namespace {

const sdk::Formats& formats() {
  static const sdk::Formats* const loaded = reinterpret_cast<decltype(&ocrc_formats)>(
      sdk::module_function(sdk::kFormatsModule, "ocrc_formats"))();
  return *loaded;
}

}  // namespace

OnnxModel load_onnx(const std::filesystem::path& file, std::string_view content) {
  return formats().load_onnx(file, content);
}

std::string onnx_type_name(int64_t code) { return formats().onnx_type_name(code); }

SpirvModule compile_glsl(const std::string& source, const Target& target) {
  return formats().compile_glsl(source, target);
}

std::string spirv_fault(std::span<const uint32_t> module, uint32_t vulkan_minor) {
  return formats().spirv_fault(module, vulkan_minor);
}

std::string spirv_tools_version() { return formats().spirv_tools_version(); }

}  // namespace ocrc::compiler
