// Casts, comparisons, and the choices that they make element by element.
#include <algorithm>
#include <limits>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

// Every floating-point type is held as float32, so a cast between two of them does nothing.
void cast(const Site& site, Type type) {
  const Type source = site.type(0);
  Formula x(site);
  if (type == Type::kBool && source != type) {
    x = x.negation().negation();
  } else if (type != Type::kFloat) {
    if (source == Type::kFloat) x = x.then(kTrunc);
    const auto [least, most] = levels_of(type);
    if (levels_of(source).least < least || levels_of(source).most > most) x = x.wrapped(type);
  }
  site.define_as(type, x.value);
}

void import_cast(const Site& site) {
  const int64_t code = site.node().integer("to", 0);
  if (type_of(code) == Type::kOther) {
    fail(
        "\"to\" is {}, which is not supported.\n  Keep the network to float32, float16 and "
        "integers.",
        onnx_type_name(code));
  }
  cast(site, type_of(code));
}

auto comparison(size_t lesser, bool or_equal) {
  return [=](const Site& site) {
    const Formula left(site, lesser);
    Formula result = left.then(kLess, site.value(1 - lesser));
    if (or_equal) result = result.then(kMax, left.then(kEqual, site.value(1 - lesser)).value);
    site.define_as(Type::kBool, result.value);
  };
}

void import_equal(const Site& site) {
  site.define_as(Type::kBool, Formula(site).then(kEqual, site.value(1)).value);
}

void import_xor(const Site& site) {
  site.define(Formula(site).then(kEqual, site.value(1)).negation().value);
}

// Empty unless it is known to be the same everywhere.
std::optional<bool> uniform_truth(const Value& value) {
  if (std::holds_alternative<Nowhere>(value)) return false;
  const Constant* constant = as_constant(value);
  if (constant == nullptr) return std::nullopt;
  const Ints truths = constant->as_ints();
  const auto falsehoods = std::ranges::count(truths, 0);
  if (falsehoods != 0 && falsehoods != std::ssize(truths)) return std::nullopt;
  return falsehoods == 0;
}

// One operand that is `decisive` everywhere settles it, and so may end a loop at compile time.
auto connective(bool decisive) {
  return [=](const Site& site) {
    for (const size_t input : {0, 1}) {
      const auto truth = uniform_truth(site.value(input));
      if (!truth) continue;
      const Shape shape = broadcast_shape(site.shape(0), site.shape(1));
      if (*truth == decisive && product(shape).open()) continue;
      return site.define(
          expand(site.builder(), site.value(*truth == decisive ? input : 1 - input), shape));
    }
    site.define(Formula(site).then(decisive ? kMax : kMin, site.value(1)).value);
  };
}

void import_is_nan(const Site& site) {
  // PyTorch guards attention against a row that is all masked, which one with no mask cannot be.
  const auto* scores = std::get_if<Product>(&site.value(0));
  site.define_as(Type::kBool, scores != nullptr && scores->softmax
                                  ? Nowhere{site.shape(0)}
                                  : Formula(site).then(kIsNan).value);
}

void import_is_inf(const Site& site) {
  const auto beyond = [&](float sign, const std::string& attribute) {
    const float wanted = site.node().integer(attribute, 1) != 0 ? -sign : 0;
    return Formula(site).then(kMul, wanted).then(kLess, std::numeric_limits<float>::lowest());
  };
  site.define_as(
      Type::kBool,
      beyond(1, "detect_positive").then(kMax, beyond(-1, "detect_negative").value).value);
}

void import_where(const Site& site) {
  const Shape shape = broadcast_shape(site.shape(0), broadcast_shape(site.shape(1), site.shape(2)));
  const auto truth = uniform_truth(site.value(0));
  site.define_as(site.type(1), truth ? expand(site.builder(), site.value(*truth ? 1 : 2), shape)
                                     : Formula(site).chooses(site.value(1), site.value(2)).value);
}

void import_trilu(const Site& site) {
  const Shape shape = site.shape(0);
  if (shape.size() < 2) fail("its input must have at least two dimensions.");
  const Ints sides = fixed_sizes({shape.end() - 2, shape.end()});
  const auto diagonal = static_cast<int64_t>(site.has(1) ? site.scalar(1) : 0);
  const int64_t side = site.node().integer("upper", 1) != 0 ? 1 : -1;
  const Constant kept = counting({2}).gather(
      sides, [&](const Ints& at) { return side * (at[1] - at[0] - diagonal) >= 0 ? 1 : 0; });
  site.builder().note_axes_are_mixed(static_cast<int>(shape.size()) - 2,
                                     static_cast<int>(shape.size()));
  site.define(Formula(site).then(kKeep, constant_value(kept)).value);
}

}  // namespace

OperatorTable logic_operators() {
  return {
      {"And", {connective(false)}},
      {"Cast",
       {import_cast, "round_mode=down|nearest|up saturate to",
        "Between floating-point types it does not round."}},
      {"CastLike",
       {[](const Site& site) { cast(site, site.type(1)); }, "round_mode=down|nearest|up saturate"}},
      {"Equal", {import_equal}},
      {"Greater", {comparison(1, false)}},
      {"GreaterOrEqual", {comparison(1, true)}},
      {"IsInf", {import_is_inf, "detect_negative detect_positive"}},
      {"IsNaN", {import_is_nan}},
      {"Less", {comparison(0, false)}},
      {"LessOrEqual", {comparison(0, true)}},
      {"Not", {[](const Site& site) { site.define(Formula(site).negation().value); }}},
      {"Or", {connective(true)}},
      {"Trilu", {import_trilu, "upper", "A constant diagonal."}},
      {"Where", {import_where}},
      {"Xor", {import_xor}},
  };
}

}  // namespace ocrc::compiler
