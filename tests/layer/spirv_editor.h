// Takes a SPIR-V module apart, and puts it together with new instructions and declarations.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace ocrc::layer {

// The numbers of the SPIR-V specification.
enum class Op : uint16_t {
  kExtInstImport = 11,
  kExtInst = 12,
  kTypeBool = 20,
  kTypeInt = 21,
  kTypeFloat = 22,
  kTypeVector = 23,
  kConstant = 43,
  kFunction = 54,
  kCompositeExtract = 81,
  kCompositeInsert = 82,
  kCopyObject = 83,
  kFConvert = 115,
  kBitcast = 124,
  kFAdd = 129,
  kFSub = 131,
  kFMul = 133,
  kVectorTimesScalar = 142,
  kSelect = 169,
  kFOrdEqual = 180,
  kFOrdLessThan = 184,
  kFOrdLessThanEqual = 188,
  kBitwiseAnd = 199,
  kTypeCooperativeMatrix = 4456,
  kCooperativeMatrixLoad = 4457,
};

using Words = std::vector<uint32_t>;

struct Instruction {
  Op op;
  Words operands;
};

class SpirvEditor {
 public:
  explicit SpirvEditor(std::span<const uint32_t> module);

  // Null for an id that is no type or constant of the kinds that Op lists.
  [[nodiscard]] const Instruction* declaration(uint32_t id) const;
  // Of GLSL.std.450, the one set that kernels import.
  [[nodiscard]] uint32_t glsl() const { return glsl_; }
  // These two return an id, and declare it if need be.
  uint32_t type(Op op, const Words& operands = {});
  uint32_t constant(uint32_t type, uint32_t bits);

  // The functions' instructions. Only those that are put back, or emitted, reach the new module.
  std::vector<Instruction> take_code() { return std::move(code_); }
  void put(Instruction instruction) { code_.push_back(std::move(instruction)); }
  // Returns the id of its result.
  uint32_t emit(Op op, uint32_t type, const Words& operands);

  [[nodiscard]] Words module() const;

 private:
  void declare(Instruction instruction);

  Words header_;
  std::vector<Instruction> declarations_;
  std::map<uint32_t, Instruction> declared_;
  std::vector<Instruction> code_;
  uint32_t glsl_ = 0;
};

}  // namespace ocrc::layer
