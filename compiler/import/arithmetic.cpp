#include "compiler/import/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "compiler/error.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

using enum Function;

Dim add_integers(Dim left, Dim right, bool subtract) {
  if (right.is(0)) return left;
  if (left.is(0) && !subtract) return right;
  if (left.ragged != right.ragged || left.cross != right.cross) fixed_sizes({left, right});
  if (subtract ? __builtin_sub_overflow(left.count, right.count, &left.count)
               : __builtin_add_overflow(left.count, right.count, &left.count)) {
    fail("an integer is too large.");
  }
  return left.count == 0 ? Dim{0} : left;
}

// An open size is positive, which is all that exporters ask of it.
std::strong_ordering order_of(Dim left, Dim right) {
  if (left.ragged != right.ragged || left.cross != right.cross) {
    const auto [open, other] = left.open() ? std::pair{left, right} : std::pair{right, left};
    if (other.open() || other.count >= open.count || open.count < 0) fixed_sizes({open});
  }
  return left.count <=> right.count;
}

Dim combine_integers(Function function, Dim left, Dim right) {
  if (function == kEqual) return {std::is_eq(order_of(left, right)) ? 1 : 0};
  if (function == kLess) return {std::is_lt(order_of(left, right)) ? 1 : 0};
  if (function == kKeep) return right.is(0) ? right : left;
  if (function == kMul) return left.is(0) || right.is(0) ? Dim{0} : left * right;
  if (function == kAdd || function == kSub) return add_integers(left, right, function == kSub);
  if (function == kDiv && (left.open() || right.open())) {
    if (const auto quotient = divide(left, right)) return *quotient;
    throw GranuleTooSmall{formatted("it divides an open size by {}", to_string(right))};
  }
  const Ints sizes = fixed_sizes({left, right});
  const auto [a, b] = std::pair{sizes[0], sizes[1]};
  switch (function) {
    case kMin:
      return {std::min(a, b)};
    case kMax:
      return {std::max(a, b)};
    case kDiv:
      if (b == 0) fail("it divides by zero.");
      return b == -1 ? left * right : Dim{a / b};
    default:
      return {std::llround(same::pow(static_cast<double>(a), static_cast<double>(b)))};
  }
}

Constant fold(Function function, const Constant& left, const Constant& right) {
  const Ints shape = fixed_sizes(broadcast_shape(left.dims(), right.dims()));
  const Constant a = left.broadcast_to(shape, right.size());
  const Constant b = right.broadcast_to(shape, left.size());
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
  if (product(left.shape()) != product(shape) && product(right.shape()) != product(shape)) {
    left = builder.flattened(left.expanded(shape), shape);
  }
  const bool left_is_full = product(left.shape()) == product(shape);
  const View full = (left_is_full ? left : right).expanded(shape);
  View& other = left_is_full ? right : left;
  if (!lines_up(builder, other, full)) other = builder.laid_out_like(other.expanded(shape), full);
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
  // A mask of zeros is as good as one zero.
  const bool uniform =
      !constant.integer && constant.size() > 0 &&
      std::ranges::count(constant.floats, constant.floats[0]) == std::ssize(constant.floats);
  const Shape shape = shape_of(builder, value);
  if (uniform && (commutes || !constant_first) &&
      broadcast_shape(shape, constant.dims()) == shape) {
    if (auto result = without_a_node(builder, function, value, constant.floats[0])) {
      return *std::move(result);
    }
  }
  const Shape full = broadcast_shape(shape, constant.dims());
  if (product(full).is(0)) return constant_value({fixed_sizes(full)});
  View view = settle(builder, value);
  if (uniform && product(full) != product(shape)) {
    const Constant one{{}, false, {constant.floats[0]}};
    return settle(builder, combine_with_constant(builder, function, view, one, constant_first))
        .expanded(full);
  }
  view = builder.whole(view.expanded(full));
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

}  // namespace

Value apply(Builder& builder, Function function, const Value& value) {
  if (const Constant* constant = as_constant(value)) {
    if (function == kAbs && constant->integer) {
      return combine(builder, kMax, value, Formula(&builder, value).then(kMul, -1).value);
    }
    Constant result{.shape = constant->shape, .floats = constant->as_floats()};
    for (float& element : result.floats) element = evaluate(function, element, 0);
    return constant_value(std::move(result));
  }
  const View view = builder.whole(settle(builder, value));
  Expression expression;
  expression.apply(function, expression.read(view.tensor));
  return builder.pointwise(expression, view);
}

Value combine(Builder& builder, Function function, const Value& left, const Value& right) {
  const Constant* a = as_constant(left);
  const Constant* b = as_constant(right);
  if (a != nullptr && b != nullptr) return constant_value(fold(function, *a, *b));
  if (a != nullptr)
    return combine_with_constant(builder, function, right, *as_constant(as_floats(left)), true);
  if (b != nullptr)
    return combine_with_constant(builder, function, left, *as_constant(as_floats(right)), false);
  const View first = settle(builder, left);
  return combine_views(builder, function, first, settle(builder, right));
}

Formula Formula::negation() const { return then(kEqual, 0); }

Formula Formula::sign() const {
  return then(kMul, -1).then(kLess, 0).then(kSub, then(kLess, 0).value);
}

Formula Formula::quotient(const Formula& divisor) const {
  if (as_constant(value) != nullptr && as_constant(divisor.value) != nullptr)
    return then(kDiv, divisor.value);
  // A GPU's division may be a little off, so the nearest whole number is checked.
  const Formula size = then(kAbs);
  const Value by = divisor.then(kAbs).value;
  const Formula nearest = size.then(kDiv, by).then(kRound);
  const Formula whole = nearest.then(kSub, size.then(kLess, nearest.then(kMul, by).value).value);
  return whole.then(kMul, then(kMul, divisor.value).sign().value);
}

Formula Formula::modulo(float period) const {
  return then(kSub, then(kAdd, 0.5F).then(kDiv, period).then(kFloor).then(kMul, period).value);
}

Formula Formula::wrapped(Type type) const {
  if (!is_narrow(type) || type == Type::kBool) return *this;
  const auto [least, most] = levels_of(type);
  return then(kSub, least).modulo(most - least + 1).then(kAdd, least);
}

Formula Formula::chooses(const Value& if_true, const Value& if_false) const {
  const Formula first = Formula(builder, if_true).then(kKeep, value);
  return first.then(kAdd, Formula(builder, if_false).then(kKeep, negation().value).value);
}

Formula Formula::then(Function function, float other) const {
  const Constant* constant = as_constant(value);
  const bool whole = constant != nullptr && constant->integer && other == std::floor(other) &&
                     std::abs(other) < 0x1p24F;
  return then(function, whole ? constant_value({{}, true, {}, {{static_cast<int64_t>(other)}}})
                              : scalar_value(other));
}

}  // namespace ocrc::compiler
