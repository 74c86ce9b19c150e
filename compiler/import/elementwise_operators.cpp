// Activations, and arithmetic with broadcasting.
#include <cmath>
#include <limits>
#include <numbers>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

using enum Function;

void import_clip(const Site& site) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  Formula x(site);
  const auto bound = [&](Function function, size_t input, const std::string& attribute,
                         float none) {
    const Value limit =
        site.has(input) ? site.value(input) : scalar_value(site.node().real(attribute, none));
    const Constant* known = as_constant(limit);
    if (known == nullptr || known->floats != std::vector{none}) x = x.then(function, limit);
  };
  bound(kMax, 1, "min", -kLargest);
  bound(kMin, 2, "max", kLargest);
  site.define(x.value);
}

void import_hard_sigmoid(const Site& site) {
  site.define(Formula(site)
                  .then(kMul, site.node().real("alpha", 0.2F))
                  .then(kAdd, site.node().real("beta", 0.5F))
                  .then(kMax, 0)
                  .then(kMin, 1)
                  .value);
}

void define_leaky(const Site& site, const Value& slope) {
  const Formula x(site);
  site.define(x.then(kMin, 0).then(kMul, slope).then(kAdd, x.then(kMax, 0).value).value);
}

void import_gelu(const Site& site) {
  const Formula x(site);
  if (site.node().text("approximate", "none") == "none") return site.define(x.then(kGelu).value);
  const Formula inner = x.then(kPow, 2).then(kMul, 0.044715F).then(kAdd, 1).then(kMul, x.value);
  site.define(inner.then(kMul, 2 * 0.7978845608F).then(kSigmoid).then(kMul, x.value).value);
}

// x where it is positive, and alpha * (exp(x / width) - 1) elsewhere.
Formula exponential_unit(const Site& site, float alpha, float width = 1) {
  const Formula x(site);
  const Formula negative = x.then(kMin, 0).then(kDiv, width).then(kExp).then(kSub, 1);
  return negative.then(kMul, alpha).then(kAdd, x.then(kMax, 0).value);
}

void import_celu(const Site& site) {
  const float alpha = site.node().real("alpha", 1);
  site.define(exponential_unit(site, alpha, alpha).value);
}

void import_elu(const Site& site) {
  site.define(exponential_unit(site, site.node().real("alpha", 1)).value);
}

void import_selu(const Site& site) {
  const Formula unit = exponential_unit(site, site.node().real("alpha", 1.6732632F));
  site.define(unit.then(kMul, site.node().real("gamma", 1.050701F)).value);
}

// In a form that cannot overflow.
Formula softplus(const Formula& x) {
  const Formula tail = x.then(kAbs).then(kMul, -1).then(kExp).then(kAdd, 1).then(kLog);
  return tail.then(kAdd, x.then(kMax, 0).value);
}

void import_mish(const Site& site) {
  site.define(softplus(Formula(site)).then(kTanh).then(kMul, site.value(0)).value);
}

void import_softsign(const Site& site) {
  const Formula x(site);
  site.define(x.then(kDiv, x.then(kAbs).then(kAdd, 1).value).value);
}

void import_swish(const Site& site) {
  const Formula x(site);
  site.define(x.then(kMul, site.node().real("alpha", 1)).then(kSigmoid).then(kMul, x.value).value);
}

void import_pow(const Site& site) {
  const Formula power = Formula(site).then(kPow, site.value(1));
  if (site.type(0) == Type::kFloat || as_constant(power.value) != nullptr)
    return site.define(power.value);
  // A kernel's power of whole numbers is only nearly whole.
  site.define(power.truncated(0x1p-18F).value);
}

auto unary(Function function) {
  return [=](const Site& site) { site.define(Formula(site).then(function).value); };
}

Formula of_all_inputs(const Site& site, Function function) {
  Formula x(site);
  for (size_t i = 1; i < site.node().inputs.size(); ++i) x = x.then(function, site.value(i));
  return x;
}

auto variadic(Function function) {
  return [=](const Site& site) { site.define(of_all_inputs(site, function).value); };
}

void require_exact_operands(const Site& site) {
  if (site.is_constant(0) == site.is_constant(1)) return;
  for (const float value : site.constant(site.is_constant(0) ? 0 : 1).as_floats()) {
    if (std::abs(value) < kMostExact) continue;
    fail(
        "it computes with {:.0f} at run time, where integers are exact only below 2^24.\n"
        "  Export the model without it.",
        value);
  }
}

auto arithmetic(Function function) {
  return [=](const Site& site) {
    const Formula x(site);
    if (site.type(0) == Type::kFloat) return site.define(x.then(function, site.value(1)).value);
    require_exact_operands(site);
    const Formula result =
        function == kDiv ? x.quotient(Formula(site, 1)) : x.then(function, site.value(1));
    site.define(result.wrapped(site.type(0)).value);
  };
}

// Of sizes, which may be open.
Constant remainders(const Constant& dividends, const Constant& divisors) {
  const Ints shape = fixed_sizes(broadcast_shape(dividends.dims(), divisors.dims()));
  Constant result = dividends.broadcast_to(shape);
  const Ints by = divisors.broadcast_to(shape).as_ints();
  for (size_t i = 0; i < by.size(); ++i) {
    if (by[i] == 0) fail("it divides by zero.");
    const int64_t rest = by[i] == -1 ? 0 : result.integers[i].count % by[i];
    if (rest != 0 && result.integers[i].open())
      throw GranuleTooSmall{formatted("its divisor is {}", by[i])};
    result.integers[i] = {rest};
  }
  return result;
}

void import_mod(const Site& site) {
  Formula rest(site);
  const Formula divisor(site, 1);
  if (site.type(0) == Type::kFloat) {
    const Formula times = rest.then(kDiv, divisor.value).then(kTrunc);
    rest = rest.then(kSub, divisor.then(kKeep, times.value).then(kMul, times.value).value);
  } else if (site.is_constant(0) && site.is_constant(1) && site.type(1) != Type::kFloat) {
    rest.value = constant_value(remainders(site.constant(0), site.constant(1)));
  } else {
    require_exact_operands(site);
    rest = rest.then(kSub, rest.quotient(divisor).then(kMul, divisor.value).value);
  }
  if (site.node().integer("fmod", 0) == 0) {
    const Formula differs = rest.sign().then(kMul, divisor.sign().value).then(kLess, 0);
    rest = rest.then(kAdd, divisor.then(kKeep, differs.value).value);
  }
  site.define(rest.value);
}

void import_ceil(const Site& site) {
  site.define(Formula(site).then(kMul, -1).then(kFloor).then(kMul, -1).value);
}

void import_cos(const Site& site) {
  site.define(Formula(site).then(kAdd, std::numbers::pi_v<float> / 2).then(kSin).value);
}

void import_mean(const Site& site) {
  const auto count = static_cast<float>(site.node().inputs.size());
  site.define(of_all_inputs(site, kAdd).then(kDiv, count).value);
}

void import_leaky_relu(const Site& site) {
  define_leaky(site, scalar_value(site.node().real("alpha", 0.01F)));
}

void import_prelu(const Site& site) {
  if (site.opset() < 7) {
    fail("an older slope does not broadcast as later ones do.\n  Export it at opset 7 or later.");
  }
  define_leaky(site, site.value(1));
}

void import_reciprocal(const Site& site) {
  site.define(combine(site.builder(), kDiv, scalar_value(1), site.value(0)));
}

}  // namespace

OperatorTable elementwise_operators() {
  return {
      {"Abs", {unary(kAbs)}},
      {"Add", {arithmetic(kAdd)}},
      {"Ceil", {import_ceil}},
      {"Celu", {import_celu, "alpha"}},
      {"Clip", {import_clip, "max min"}},
      {"Cos", {import_cos}},
      {"Div", {arithmetic(kDiv)}},
      {"Elu", {import_elu, "alpha"}},
      {"Erf", {unary(kErf)}},
      {"Exp", {unary(kExp)}},
      {"Floor", {unary(kFloor)}},
      {"Gelu", {import_gelu, "approximate=none|tanh"}},
      {"HardSigmoid", {import_hard_sigmoid, "alpha beta"}},
      {"HardSwish", {unary(kHardSwish)}},
      {"LeakyRelu", {import_leaky_relu, "alpha"}},
      {"Log", {unary(kLog)}},
      {"Max", {variadic(kMax)}},
      {"Mean", {import_mean}},
      {"Min", {variadic(kMin)}},
      {"Mish", {import_mish}},
      {"Mod", {import_mod, "fmod"}},
      {"Mul", {arithmetic(kMul)}},
      {"Neg", {[](const Site& site) { site.define(Formula(site).then(kMul, -1).value); }}},
      {"PRelu", {import_prelu}},
      {"Pow", {import_pow}},
      {"Reciprocal", {import_reciprocal}},
      {"Relu", {[](const Site& site) { site.define(Formula(site).then(kMax, 0).value); }}},
      {"Round", {unary(kRound)}},
      {"Selu", {import_selu, "alpha gamma"}},
      {"Sigmoid", {unary(kSigmoid)}},
      {"Sign", {[](const Site& site) { site.define(Formula(site).sign().value); }}},
      {"Sin", {unary(kSin)}},
      {"Softplus", {[](const Site& site) { site.define(softplus(Formula(site)).value); }}},
      {"Softsign", {import_softsign}},
      {"Sqrt", {unary(kSqrt)}},
      {"Sub", {arithmetic(kSub)}},
      {"Sum", {variadic(kAdd)}},
      {"Swish", {import_swish, "alpha"}},
      {"Tanh", {unary(kTanh)}},
  };
}

}  // namespace ocrc::compiler
