// Writes SPIR-V as the tokens of schemas/packed_spirv.h, so that code that is alike in two modules
// gives the same tokens in both.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/formats/spirv_module.h"

namespace ocrc::compiler {

// Numbers what has a name or stands outside any function, by what it is. One serves a whole plan.
using SpirvSlots = std::map<std::string, uint32_t>;

// One for each word. They unpack to the same module, but for the numbers of its ids.
std::vector<uint64_t> spirv_tokens(const SpirvModule& module, SpirvSlots& slots);

}  // namespace ocrc::compiler
