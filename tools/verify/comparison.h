// A program on a device, step by step beside the CPU interpreter.
#pragma once

#include <string>

#include "sdk/support/json.h"
#include "tools/verify/references.h"
#include "tools/verify/variant_run.h"

namespace ocrc::tools {

// Adds its findings to `report`. Returns the first divergence in words, or nothing.
std::string compare_program(VariantRun& run, const fb::Variant& variant, const fb::Program& program,
                            const Reference& reference, sdk::Json& report);

}  // namespace ocrc::tools
