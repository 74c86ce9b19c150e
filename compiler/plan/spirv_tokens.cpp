#include "compiler/plan/spirv_tokens.h"

#include <algorithm>
#include <optional>

#include "schemas/packed_spirv.h"

namespace ocrc::compiler {
namespace {

using namespace packed_spirv;

constexpr uint32_t kOpFunction = 54;

uint32_t opcode_of(uint32_t opening) { return opening & 0xFFFF; }
uint32_t length_of(uint32_t opening) { return opening >> 16; }

// Indexed by id. No two ids of a module share a slot, so the choice only affects the plan's size.
std::vector<std::optional<uint32_t>> choose_slots(const SpirvModule& module, SpirvSlots& slots) {
  const auto& [words, roles, names] = module;
  std::vector<std::optional<uint32_t>> slot_of(words[kBoundWord]);
  std::map<std::string, int> namesakes;
  std::optional<std::string> function;
  for (size_t at = kHeaderWords; at < words.size(); at += length_of(words[at])) {
    uint32_t result = 0;
    std::string key;
    for (size_t i = at; i < at + length_of(words[at]); ++i) {
      if (roles[i] == SpirvRole::kResultId) {
        result = words[i];
      } else if (!function) {
        const bool is_id = roles[i] == SpirvRole::kUsedId;
        key += std::to_string(is_id ? slot_of[words[i]].value_or(0) : words[i]) + ' ';
      }
    }
    if (const auto name = names.find(result); name != names.end()) key = name->second;
    if (opcode_of(words[at]) == kOpFunction) {
      function = key;
    } else if (result == 0 || (function && key.empty())) {
      continue;
    }
    key = function.value_or("") + '/' + key;
    key += '#' + std::to_string(namesakes[key]++);
    slot_of[result] = slots.emplace(key, slots.size()).first->second;
  }
  return slot_of;
}

uint64_t token(Token kind, uint64_t value) {
  return value << kKindBits | static_cast<uint64_t>(kind);
}

}  // namespace

std::vector<uint64_t> spirv_tokens(const SpirvModule& module, SpirvSlots& slots) {
  const auto slot_of = choose_slots(module, slots);
  std::vector<uint32_t> unpacked_id(slot_of.size());
  uint32_t next_id = 1;
  std::vector<uint64_t> tokens;
  for (size_t at = 0; at < module.words.size(); ++at) {
    const uint32_t word = at == kBoundWord ? 0 : module.words[at];
    const SpirvRole role = module.roles[at];
    if (role == SpirvRole::kResultId || role == SpirvRole::kUsedId) {
      const bool is_new = unpacked_id[word] == 0;
      if (is_new) unpacked_id[word] = next_id++;
      const std::optional<uint32_t> slot = slot_of[word];
      tokens.push_back(slot ? token(Token::kSlot, *slot)
                            : token(Token::kRecentId, is_new ? 0 : next_id - unpacked_id[word]));
    } else if (role == SpirvRole::kOpening && length_of(word) < 1 << kLengthBits) {
      tokens.push_back(
          token(Token::kInstruction, opcode_of(word) << kLengthBits | length_of(word)));
    } else {
      tokens.push_back(token(Token::kLiteral, word));
    }
  }
  return tokens;
}

}  // namespace ocrc::compiler
