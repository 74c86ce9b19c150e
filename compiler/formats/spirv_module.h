// A SPIR-V module, with what its grammar and its debug names say about it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ocrc::compiler {

enum class SpirvRole : uint8_t { kLiteral, kOpening, kResultId, kUsedId };

struct SpirvModule {
  std::vector<uint32_t> words;
  std::vector<SpirvRole> roles;           // one for each word
  std::map<uint32_t, std::string> names;  // by id; they are not in `words`
};

}  // namespace ocrc::compiler
