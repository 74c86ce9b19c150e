#include "sdk/modules/formats_module.h"

const ocrc::sdk::Formats* ocrc_formats() {
  using namespace ocrc::compiler;
  static constexpr ocrc::sdk::Formats kFormats = {load_onnx, onnx_type_name, compile_glsl,
                                                  spirv_fault, spirv_tools_version};
  return &kFormats;
}
