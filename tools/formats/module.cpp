#include "tools/formats/module.h"

const ocrc::tools::Formats* ocrc_formats() {
  using namespace ocrc::compiler;
  static constexpr ocrc::tools::Formats kFormats = {load_onnx, onnx_type_name, compile_glsl,
                                                    spirv_fault, spirv_tools_version};
  return &kFormats;
}
