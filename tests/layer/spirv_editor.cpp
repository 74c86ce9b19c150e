#include "tests/layer/spirv_editor.h"

#include <algorithm>

namespace ocrc::layer {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kNextId = 3;  // its place in the header

}  // namespace

SpirvEditor::SpirvEditor(std::span<const uint32_t> module)
    : header_(module.begin(), module.begin() + kHeaderWords) {
  // An instruction's first word holds its length above its opcode.
  for (auto at = module.begin() + kHeaderWords; at != module.end(); at += *at >> 16) {
    Instruction instruction{static_cast<Op>(*at), {at + 1, at + (*at >> 16)}};
    if (code_.empty() && instruction.op != Op::kFunction) {
      declare(std::move(instruction));
    } else {
      put(std::move(instruction));
    }
  }
}

void SpirvEditor::declare(Instruction instruction) {
  const Op op = instruction.op;
  if (op == Op::kExtInstImport) glsl_ = instruction.operands[0];
  if (op == Op::kConstant) declared_[instruction.operands[1]] = instruction;
  if ((op >= Op::kTypeBool && op <= Op::kTypeVector) || op == Op::kTypeCooperativeMatrix)
    declared_[instruction.operands[0]] = instruction;
  declarations_.push_back(std::move(instruction));
}

const Instruction* SpirvEditor::declaration(uint32_t id) const {
  const auto found = declared_.find(id);
  return found != declared_.end() ? &found->second : nullptr;
}

uint32_t SpirvEditor::type(Op op, const Words& operands) {
  for (const auto& [id, known] : declared_) {
    if (known.op == op && std::ranges::equal(std::span(known.operands).subspan(1), operands))
      return id;
  }
  Words all = {header_[kNextId]};
  std::ranges::copy(operands, std::back_inserter(all));
  declare({op, all});
  return header_[kNextId]++;
}

uint32_t SpirvEditor::constant(uint32_t type, uint32_t bits) {
  for (const auto& [id, known] : declared_) {
    if (known.op == Op::kConstant && known.operands[0] == type && known.operands[2] == bits)
      return id;
  }
  declare({Op::kConstant, {type, header_[kNextId], bits}});
  return header_[kNextId]++;
}

uint32_t SpirvEditor::emit(Op op, uint32_t type, const Words& operands) {
  Words all = {type, header_[kNextId]};
  std::ranges::copy(operands, std::back_inserter(all));
  put({op, all});
  return header_[kNextId]++;
}

Words SpirvEditor::module() const {
  Words words = header_;
  for (const auto* part : {&declarations_, &code_}) {
    for (const auto& [op, operands] : *part) {
      words.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | static_cast<uint32_t>(op));
      std::ranges::copy(operands, std::back_inserter(words));
    }
  }
  return words;
}

}  // namespace ocrc::layer
