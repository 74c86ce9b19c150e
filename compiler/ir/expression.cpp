#include "compiler/ir/expression.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "compiler/formatted.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

float sigmoid(float x) { return static_cast<float>(1 / (1 + same::exp(-x))); }

// Copies the terms under `root` into `into`; `on_read` supplies each read.
int copy_terms(const Expression& from, int root, Expression& into,
               const std::function<int(const Term&)>& on_read) {
  std::vector<int> copies(from.terms.size(), -1);
  const std::function<int(int)> copy = [&](int index) {
    if (index < 0) return -1;
    if (copies[index] >= 0) return copies[index];
    Term term = from.terms[index];
    term.left = copy(term.left);
    term.right = copy(term.right);
    return copies[index] = term.function == Function::kRead ? on_read(term) : into.add(term);
  };
  return copy(root);
}

int last(const Expression& expression) { return static_cast<int>(expression.terms.size()) - 1; }

}  // namespace

int Expression::add(Term term) {
  const auto found = std::ranges::find(terms, term);
  if (found != terms.end()) return static_cast<int>(found - terms.begin());
  terms.push_back(std::move(term));
  return last(*this);
}

int Expression::read(TensorId tensor, Pair upsample) {
  return add({.function = Function::kRead, .tensor = tensor, .upsample = upsample});
}

int Expression::constant(std::vector<float> values) {
  if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end()) values.resize(1);
  return add({.values = std::move(values)});
}

int Expression::apply(Function function, int left, int right) {
  return add({.function = function, .left = left, .right = right});
}

bool Expression::uses(std::initializer_list<Function> functions) const {
  return std::ranges::find_first_of(terms, functions, {}, &Term::function) != terms.end();
}

std::vector<TensorId> Expression::tensors() const {
  std::vector<TensorId> found;
  for (const Term& term : terms) {
    if (term.function == Function::kRead && std::ranges::count(found, term.tensor) == 0) {
      found.push_back(term.tensor);
    }
  }
  return found;
}

bool Expression::is_activation() const {
  std::vector<float> at_zero;
  for (const Term& term : terms) {
    if (term.values.size() > 1 || term.upsample != Pair{1, 1}) return false;
    const auto operand = [&](int index) { return index < 0 ? 0 : at_zero[index]; };
    at_zero.push_back(term.is_scalar()
                          ? term.values[0]
                          : evaluate(term.function, operand(term.left), operand(term.right)));
  }
  return tensors().size() == 1 && std::abs(at_zero.back()) <= kLargestHalf;
}

Expression Expression::rooted_at(int root) const {
  Expression kept;
  copy_terms(*this, root, kept, [&](const Term& term) { return kept.add(term); });
  return kept;
}

Expression Expression::inlining(TensorId tensor, const Expression& definition) const {
  Expression merged;
  const int root = copy_terms(*this, last(*this), merged, [&](const Term& outer) {
    if (outer.tensor != tensor) return merged.add(outer);
    return copy_terms(definition, last(definition), merged, [&](const Term& inner) {
      return merged.read(inner.tensor, {inner.upsample[0] * outer.upsample[0],
                                        inner.upsample[1] * outer.upsample[1]});
    });
  });
  return merged.rooted_at(root);
}

Expression read_only(TensorId tensor, Pair upsample) {
  Expression expression;
  expression.read(tensor, upsample);
  return expression;
}

std::string_view name_of(Function function) {
  static constexpr std::array kNames{
      "read", "constant", "abs",    "erf",   "exp", "gelu",  "hard_swish", "log",  "sigmoid",
      "silu", "sqrt",     "tanh",   "add",   "sub", "mul",   "div",        "min",  "max",
      "pow",  "floor",    "is_nan", "round", "sin", "trunc", "equal",      "keep", "less"};
  static_assert(kNames.size() == static_cast<size_t>(Function::kLess) + 1);
  return kNames.at(static_cast<size_t>(function));
}

float evaluate(Function function, float left, float right) {
  switch (function) {
    case Function::kRead:
    case Function::kConstant:
      return left;
    case Function::kAbs:
      return std::abs(left);
    case Function::kErf:
      return static_cast<float>(same::erf(left));
    case Function::kExp:
      return static_cast<float>(same::exp(left));
    case Function::kGelu:
      return left / 2 * static_cast<float>(1 + same::erf(left / std::numbers::sqrt2));
    case Function::kHardSwish:
      return left * std::clamp(left / 6 + 0.5F, 0.0F, 1.0F);
    case Function::kLog:
      return static_cast<float>(same::log(left));
    case Function::kSigmoid:
      return sigmoid(left);
    case Function::kSilu:
      return left * sigmoid(left);
    case Function::kSqrt:
      return std::sqrt(left);
    case Function::kTanh:
      return static_cast<float>(same::tanh(left));
    case Function::kAdd:
      return left + right;
    case Function::kSub:
      return left - right;
    case Function::kMul:
      return left * right;
    case Function::kDiv:
      return left / right;
    case Function::kMin:
      return std::min(left, right);
    case Function::kMax:
      return std::max(left, right);
    case Function::kPow:
      return static_cast<float>(same::pow(left, right));
    case Function::kFloor:
      return std::floor(left);
    case Function::kIsNan:
      return std::isnan(left) ? 1 : 0;
    case Function::kRound:
      return std::nearbyint(left);
    case Function::kSin:
      return static_cast<float>(same::sin(left));
    case Function::kTrunc:
      return std::trunc(left);
    case Function::kEqual:
      return left == right ? 1 : 0;
    case Function::kKeep:
      return right != 0 ? left : 0;
    case Function::kLess:
      return left < right ? 1 : 0;
  }
  return left;
}

std::string to_string(const Expression& expression) {
  std::vector<std::string> texts;
  for (const Term& term : expression.terms) {
    if (term.function == Function::kRead) {
      texts.push_back(term.upsample == Pair{1, 1} ? formatted("%{}", term.tensor)
                                                  : formatted("up{}x{}(%{})", term.upsample[0],
                                                              term.upsample[1], term.tensor));
    } else if (term.function == Function::kConstant) {
      texts.push_back(term.is_scalar() ? formatted("{}", term.values[0]) : "per_channel");
    } else {
      texts.push_back(formatted("{}({}{})", name_of(term.function), texts[term.left],
                                term.right < 0 ? "" : ", " + texts[term.right]));
    }
  }
  return texts.back();
}

}  // namespace ocrc::compiler
