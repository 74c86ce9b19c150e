// Activations, arithmetic with broadcasting, and BatchNormalization.
#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/error.h"
#include "compiler/import/operators.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

using enum Function;

Dim combine_integers(Function function, Dim left, Dim right) {
  if (function == kMul) return left * right;
  if (function == kDiv && (left.open() || right.open())) {
    if (const auto quotient = divide(left, right)) return *quotient;
    throw GranuleTooSmall{formatted("it divides an open size by {}", to_string(right))};
  }
  if ((function == kAdd || function == kSub) && right.is(0)) return left;
  const Ints sizes = fixed_sizes({left, right});
  const auto [a, b] = std::pair{sizes[0], sizes[1]};
  switch (function) {
    case kAdd:
      return {a + b};
    case kSub:
      return {a - b};
    case kMin:
      return {std::min(a, b)};
    case kMax:
      return {std::max(a, b)};
    case kDiv:
      if (b == 0) fail("it divides by zero.");
      return {a / b};
    default:
      return {std::llround(same::pow(static_cast<double>(a), static_cast<double>(b)))};
  }
}

Constant fold(Function function, const Constant& left, const Constant& right) {
  const Ints shape = fixed_sizes(broadcast_shape(left.dims(), right.dims()));
  const Constant a = left.broadcast_to(shape);
  const Constant b = right.broadcast_to(shape);
  Constant result{shape, a.integer && b.integer};
  if (result.integer) {
    std::ranges::transform(a.integers, b.integers, std::back_inserter(result.integers),
                           [&](Dim x, Dim y) { return combine_integers(function, x, y); });
  } else {
    std::ranges::transform(a.as_floats(), b.as_floats(), std::back_inserter(result.floats),
                           [&](float x, float y) { return evaluate(function, x, y); });
  }
  return result;
}

// The constant's value for each channel of a whole view, if it varies along nothing else.
std::optional<std::vector<float>> per_channel(const Constant& constant, const View& view) {
  Ints sizes(view.rank(), 1);
  Factors channels;
  for (int axis = 0; axis < view.rank(); ++axis) {
    const int own = axis - (view.rank() - constant.rank());
    if (own >= 0 && constant.shape[own] != 1 && !only_channels(view.axes[axis])) {
      return std::nullopt;
    }
    for (const Factor& factor : view.axes[axis]) {
      if (factor.axis != kChannel) continue;
      sizes[axis] *= factor.extent.count;
      channels.push_back(factor);
    }
  }
  const std::vector<float> listed = constant.broadcast_to(sizes).as_floats();
  const std::vector<int> reached = channels_reached(channels, 0);
  std::vector<float> values(listed.size());
  for (size_t i = 0; i < listed.size(); ++i) values[reached[i]] = listed[i];
  return values;
}

// True when a plain read of `part`'s tensor lines up with `full`. Both are whole.
bool lines_up(const Builder& builder, const View& part, const View& full) {
  const Tensor small = builder.tensor(part.tensor);
  if (!small.pixels().is(1) && !small.same_pixels(builder.tensor(full.tensor))) return false;
  for (int axis = 0; axis < full.rank(); ++axis) {
    Factors expected = full.factors(axis, axis + 1);
    std::erase_if(expected, [&](const Factor& factor) {
      return factor.axis == kChannel ? small.channels == 1 : small.pixels().is(1);
    });
    const int own = axis - (full.rank() - part.rank());
    if (expected != (own < 0 ? Factors{} : part.factors(own, own + 1))) return false;
  }
  return true;
}

View combine_views(Builder& builder, Function function, View left, View right) {
  const Shape shape = broadcast_shape(left.shape(), right.shape());
  left = builder.whole(left);
  right = builder.whole(right);
  const bool left_is_full = product(left.shape()) == product(shape);
  View full = (left_is_full ? left : right).expanded(shape);
  if (product((left_is_full ? left : right).shape()) != product(shape) ||
      !lines_up(builder, left_is_full ? right : left, full)) {
    full = left = builder.flattened(left.expanded(shape), shape);
    right = builder.flattened(right.expanded(shape), shape);
  }
  Expression expression;
  const int a = expression.read(left.tensor);
  expression.apply(function, a, expression.read(right.tensor));
  return builder.pointwise(expression, full);
}

// Scaling is put off where it may be part of attention.
std::optional<Value> without_a_node(const Builder& builder, Function function, Value value,
                                    float scalar) {
  const bool scales = function == kMul || function == kDiv;
  if (scalar == (scales ? 1.0F : 0.0F) && (scales || function == kAdd || function == kSub)) {
    return value;
  }
  if (!scales) return std::nullopt;
  const float factor = function == kMul ? scalar : 1 / scalar;
  if (auto* product = std::get_if<Product>(&value); product != nullptr && !product->softmax) {
    product->scale *= factor;
    return value;
  }
  if (auto* view = std::get_if<View>(&value);
      view != nullptr && !view->covers(builder.tensor(view->tensor), kChannel)) {
    view->scale *= factor;
    return value;
  }
  return std::nullopt;
}

Value combine_with_constant(Builder& builder, Function function, const Value& value,
                            const Constant& constant, bool constant_first) {
  const bool commutes = function == kAdd || function == kMul;
  if (constant.size() == 1 && constant.rank() <= 1 && (commutes || !constant_first)) {
    if (auto result = without_a_node(builder, function, value, constant.as_floats()[0])) {
      return *std::move(result);
    }
  }
  View view = settle(builder, value);
  view = builder.whole(view.expanded(broadcast_shape(view.shape(), constant.dims())));
  const auto values = per_channel(constant, view);
  if (!values) {
    const View filled = builder.fill(constant);
    return constant_first ? combine_views(builder, function, filled, view)
                          : combine_views(builder, function, view, filled);
  }
  Expression expression;
  int left = expression.read(view.tensor);
  int right = expression.constant(*values);
  if (constant_first && !commutes) std::swap(left, right);
  if (function == kPow && expression.terms[right].values == std::vector{2.0F}) {
    return builder.pointwise(expression.rooted_at(expression.apply(kMul, left, left)), view);
  }
  expression.apply(function, left, right);
  return builder.pointwise(expression, view);
}

Value apply(Builder& builder, Function function, const Value& value) {
  if (const auto* constant = std::get_if<SharedConstant>(&value)) {
    Constant result{.shape = (*constant)->shape, .floats = (*constant)->as_floats()};
    for (float& element : result.floats) element = evaluate(function, element, 0);
    return std::make_shared<const Constant>(std::move(result));
  }
  const View view = builder.whole(settle(builder, value));
  Expression expression;
  expression.apply(function, expression.read(view.tensor));
  return builder.pointwise(expression, view);
}

// Lets a formula be written as a chain of steps.
struct Formula {
  Builder* builder;
  Value value;

  explicit Formula(const Site& site) : builder(&site.builder()), value(site.value(0)) {}
  Formula(Builder* owner, Value start) : builder(owner), value(std::move(start)) {}

  [[nodiscard]] Formula then(Function function) const {
    return {builder, apply(*builder, function, value)};
  }
  [[nodiscard]] Formula then(Function function, const Value& other) const {
    return {builder, combine(*builder, function, value, other)};
  }
  [[nodiscard]] Formula then(Function function, float other) const {
    return then(function, scalar_value(other));
  }
};

void import_clip(const Site& site) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const float low = site.has(1) ? site.scalar(1) : site.node().real("min", -kLargest);
  const float high = site.has(2) ? site.scalar(2) : site.node().real("max", kLargest);
  Formula x(site);
  if (low > -kLargest) x = x.then(kMax, low);
  if (high < kLargest) x = x.then(kMin, high);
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

void import_batch_normalization(const Site& site) {
  if (site.node().integer("training_mode", 0) != 0) {
    fail("training_mode is not supported.\n  Export the model for inference.");
  }
  const auto statistic = [&](size_t input) {
    Constant values = site.constant(input);
    values.shape.resize(std::max<size_t>(site.shape(0).size(), 2) - 1, 1);
    if (std::cmp_not_equal(element_count(values.shape), values.size())) {
      fail("input \"{}\" has the wrong shape.", site.node().inputs[input]);
    }
    return Formula(&site.builder(), std::make_shared<const Constant>(std::move(values)));
  };
  const Formula deviation = statistic(4).then(kAdd, site.node().real("epsilon", 1e-5F)).then(kSqrt);
  const Formula scale = statistic(1).then(kDiv, deviation.value);
  const Formula shift = statistic(2).then(kSub, statistic(3).then(kMul, scale.value).value);
  site.define(Formula(site).then(kMul, scale.value).then(kAdd, shift.value).value);
}

auto unary(Function function) {
  return [=](const Site& site) { site.define(Formula(site).then(function).value); };
}

auto variadic(Function function) {
  return [=](const Site& site) {
    Formula x(site);
    for (size_t i = 1; i < site.node().inputs.size(); ++i) x = x.then(function, site.value(i));
    site.define(x.value);
  };
}

}  // namespace

Value combine(Builder& builder, Function function, const Value& left, const Value& right) {
  const auto* a = std::get_if<SharedConstant>(&left);
  const auto* b = std::get_if<SharedConstant>(&right);
  if (a != nullptr && b != nullptr) {
    return std::make_shared<const Constant>(fold(function, **a, **b));
  }
  if (a != nullptr) return combine_with_constant(builder, function, right, **a, true);
  if (b != nullptr) return combine_with_constant(builder, function, left, **b, false);
  const View first = settle(builder, left);
  return combine_views(builder, function, first, settle(builder, right));
}

OperatorTable elementwise_operators() {
  return {
      {"Abs", unary(kAbs)},
      {"Add", variadic(kAdd)},
      {"BatchNormalization", import_batch_normalization},
      {"Clip", import_clip},
      {"Div", variadic(kDiv)},
      {"Erf", unary(kErf)},
      {"Exp", unary(kExp)},
      {"Gelu", import_gelu},
      {"HardSigmoid", import_hard_sigmoid},
      {"HardSwish", unary(kHardSwish)},
      {"LeakyRelu",
       [](const Site& site) {
         define_leaky(site, scalar_value(site.node().real("alpha", 0.01F)));
       }},
      {"Log", unary(kLog)},
      {"Max", variadic(kMax)},
      {"Min", variadic(kMin)},
      {"Mul", variadic(kMul)},
      {"Neg", [](const Site& site) { site.define(Formula(site).then(kMul, -1).value); }},
      {"PRelu", [](const Site& site) { define_leaky(site, site.value(1)); }},
      {"Pow", variadic(kPow)},
      {"Reciprocal",
       [](const Site& site) {
         site.define(combine(site.builder(), kDiv, scalar_value(1), site.value(0)));
       }},
      {"Relu", [](const Site& site) { site.define(Formula(site).then(kMax, 0).value); }},
      {"Sigmoid", unary(kSigmoid)},
      {"Sqrt", unary(kSqrt)},
      {"Sub", variadic(kSub)},
      {"Sum", variadic(kAdd)},
      {"Tanh", unary(kTanh)},
  };
}

}  // namespace ocrc::compiler
