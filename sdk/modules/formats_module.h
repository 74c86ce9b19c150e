// The functions of compiler/formats/ as a module, so that only a compile pays for their libraries.
#pragma once

#include "compiler/formats/formats.h"

namespace ocrc::sdk {

struct Formats {
  decltype(&compiler::load_onnx) load_onnx;
  decltype(&compiler::onnx_type_name) onnx_type_name;
  decltype(&compiler::compile_glsl) compile_glsl;
  decltype(&compiler::spirv_fault) spirv_fault;
  decltype(&compiler::spirv_tools_version) spirv_tools_version;
};

}  // namespace ocrc::sdk

extern "C" [[gnu::visibility("default")]] const ocrc::sdk::Formats* ocrc_formats();
