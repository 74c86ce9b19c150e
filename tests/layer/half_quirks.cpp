// Rewrites kernels so that their FP16 takes the liberties that Vulkan allows a driver.
#include <bit>
#include <stdexcept>

#include "tests/layer/behaviours.h"
#include "tests/layer/spirv_editor.h"

namespace ocrc::layer {
namespace {

// In GLSL.std.450.
constexpr uint32_t kFAbs = 4;
constexpr uint32_t kPackHalf2x16 = 58;
constexpr uint32_t kUnpackHalf2x16 = 62;
constexpr uint32_t kNClamp = 81;

constexpr uint32_t kMatrixLanes = 8;  // lavapipe's, in every test of matrices

struct Quirks {
  bool toward_zero = false;
  bool finite = false;
  bool flush = false;
};

class Rewriter {
 public:
  Rewriter(std::span<const uint32_t> module, Quirks quirks)
      : editor_(module), quirks_(quirks), float_(editor_.type(Op::kTypeFloat, {32})) {}

  Words run() && {
    for (Instruction& instruction : editor_.take_code()) {
      Words& operands = instruction.operands;
      const bool extended = instruction.op == Op::kExtInst;
      if (extended && operands[3] == kPackHalf2x16 && quirks_.toward_zero) {
        operands[4] = each(editor_.type(Op::kTypeVector, {float_, 2}), operands[4],
                           [&](uint32_t value, uint32_t) { return truncated(value); });
      }
      if ((extended && operands[3] == kUnpackHalf2x16) || makes_half(instruction)) {
        rewrite(instruction);
      } else {
        editor_.put(std::move(instruction));
      }
    }
    return editor_.module();
  }

 private:
  // The type of its elements, or itself.
  [[nodiscard]] uint32_t scalar_of(uint32_t type) const {
    const Instruction* own = editor_.declaration(type);
    const bool composite =
        own != nullptr && (own->op == Op::kTypeVector || own->op == Op::kTypeCooperativeMatrix);
    return composite ? own->operands[1] : type;
  }

  [[nodiscard]] bool makes_half(const Instruction& instruction) const {
    using enum Op;
    constexpr Op kMakers[] = {kFConvert,
                              kBitcast,
                              kFAdd,
                              kFSub,
                              kFMul,
                              kExtInst,
                              kVectorTimesScalar,
                              kCooperativeMatrixLoad};
    if (std::ranges::count(kMakers, instruction.op) == 0) return false;
    const Instruction* scalar = editor_.declaration(scalar_of(instruction.operands[0]));
    return scalar != nullptr && scalar->op == kTypeFloat && scalar->operands[1] == 16;
  }

  // Replaces each element of `value` by change(element, its index). A scalar is its own element.
  template <typename Change>
  uint32_t each(uint32_t type, uint32_t value, const Change& change) {
    const Words own = editor_.declaration(type)->operands;
    if (scalar_of(type) == type) return change(value, 0);
    const auto number = [&](uint32_t id) { return editor_.declaration(id)->operands[2]; };
    const bool is_vector = editor_.declaration(type)->op == Op::kTypeVector;
    const uint32_t count = is_vector ? own[2] : number(own[3]) * number(own[4]) / kMatrixLanes;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t element = editor_.emit(Op::kCompositeExtract, own[1], {value, i});
      value = editor_.emit(Op::kCompositeInsert, type, {change(element, i), value, i});
    }
    return value;
  }

  void rewrite(const Instruction& instruction) {
    const Words& operands = instruction.operands;
    const uint32_t type = operands[0];
    const uint32_t scalar = scalar_of(type);
    const uint32_t plain =
        editor_.emit(instruction.op, type, {operands.begin() + 2, operands.end()});
    const uint32_t changed = each(type, plain, [&](uint32_t value, uint32_t index) {
      if (instruction.op == Op::kFConvert && quirks_.toward_zero) {
        const uint32_t wide =
            scalar == type ? operands[2]
                           : editor_.emit(Op::kCompositeExtract, float_, {operands[2], index});
        value = editor_.emit(Op::kFConvert, scalar, {truncated(wide)});
      }
      if (quirks_.finite) value = clamped(scalar, value);
      return quirks_.flush ? flushed(scalar, value) : value;
    });
    editor_.put({Op::kCopyObject, {type, operands[1], changed}});
  }

  uint32_t number(uint32_t type, float value, uint32_t half_bits) {
    return editor_.constant(type, type == float_ ? std::bit_cast<uint32_t>(value) : half_bits);
  }

  uint32_t clamped(uint32_t type, uint32_t value) {
    return editor_.emit(Op::kExtInst, type,
                        {editor_.glsl(), kNClamp, value, number(type, -65504, 0xFBFF),
                         number(type, 65504, 0x7BFF)});
  }

  // An FP32 value that converts exactly.
  uint32_t truncated(uint32_t value) {
    const uint32_t word = editor_.type(Op::kTypeInt, {32, 0});
    const uint32_t bits = editor_.emit(Op::kBitcast, word, {clamped(float_, value)});
    const uint32_t kept =
        editor_.emit(Op::kBitwiseAnd, word, {bits, editor_.constant(word, UINT32_MAX << 13)});
    return editor_.emit(Op::kBitcast, float_, {kept});
  }

  uint32_t flushed(uint32_t type, uint32_t value) {
    const uint32_t size = editor_.emit(Op::kExtInst, type, {editor_.glsl(), kFAbs, value});
    const uint32_t is_subnormal = editor_.emit(Op::kFOrdLessThan, editor_.type(Op::kTypeBool),
                                               {size, number(type, 0x1p-14F, 0x0400)});
    return editor_.emit(Op::kSelect, type, {is_subnormal, editor_.constant(type, 0), value});
  }

  SpirvEditor editor_;
  Quirks quirks_;
  uint32_t float_;
};

}  // namespace

void add_half_quirks(const std::string& names, DeviceCalls& calls) {
  const std::map<std::string, bool Quirks::*> known = {{"toward-zero", &Quirks::toward_zero},
                                                       {"finite", &Quirks::finite},
                                                       {"flush", &Quirks::flush}};
  Quirks quirks;
  for (const std::string& name : split_at_commas(names)) quirks.*known.at(name) = true;
  rewrite_kernels(
      calls, [quirks](std::span<const uint32_t> module) { return Rewriter(module, quirks).run(); });
}

}  // namespace ocrc::layer
