// Arithmetic on single elements: what a pointwise operation computes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ocrc::compiler {

using TensorId = int;
constexpr TensorId kNoTensor = -1;

constexpr float kLargestHalf = 65504;

// Along [rows, columns].
using Pair = std::array<int, 2>;

enum class Function : uint8_t {
  kRead,
  kConstant,
  // One operand.
  kAbs,
  kErf,
  kExp,
  kGelu,
  kHardSwish,
  kLog,
  kSigmoid,
  kSilu,
  kSqrt,
  kTanh,
  // Two operands.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMin,
  kMax,
  kPow,
  // One operand.
  kFloor,
  kIsNan,
  kRound,  // a tie goes to the even one
  kSin,
  kTrunc,
  // Two operands. A truth is 1 or 0.
  kEqual,
  kKeep,  // the first where the second is not zero, and elsewhere zero, even for an infinity
  kLess,
};

struct Term {
  Function function = Function::kConstant;
  int left = -1;  // earlier terms
  int right = -1;
  // kRead. A tensor of one pixel an item, or of one channel, is broadcast.
  TensorId tensor = kNoTensor;
  Pair upsample{1, 1};
  // kConstant: one value, or one for each channel.
  std::vector<float> values{};

  [[nodiscard]] bool is_scalar() const {
    return function == Function::kConstant && values.size() == 1;
  }
  [[nodiscard]] float value(size_t channel) const {
    return values[values.size() == 1 ? 0 : channel];
  }
  bool operator==(const Term&) const = default;
};

// The last term is the result. The builders return a term's index, and share equal terms.
struct Expression {
  std::vector<Term> terms;

  int add(Term term);
  int read(TensorId tensor, Pair upsample = {1, 1});
  int constant(std::vector<float> values);
  int scalar(float value) { return constant({value}); }
  int apply(Function function, int left, int right = -1);

  [[nodiscard]] const Term& result() const { return terms.back(); }
  [[nodiscard]] bool uses(std::initializer_list<Function> functions) const;
  // The tensors that it reads, each once.
  [[nodiscard]] std::vector<TensorId> tensors() const;
  // True when it reads one tensor in place and treats every channel alike. Kernels apply it to the
  // zeros that pad channels too, so its value there must fit FP16.
  [[nodiscard]] bool is_activation() const;
  // The terms that `root` depends on, with `root` as the result.
  [[nodiscard]] Expression rooted_at(int root) const;
  // Reads of `tensor` become `definition`.
  [[nodiscard]] Expression inlining(TensorId tensor, const Expression& definition) const;
};

Expression read_only(TensorId tensor, Pair upsample = {1, 1});

std::string_view name_of(Function function);
float evaluate(Function function, float left, float right);
std::string to_string(const Expression& expression);

}  // namespace ocrc::compiler
