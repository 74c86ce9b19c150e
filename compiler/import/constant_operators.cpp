// What is worked out at compile time: constants, shapes, comparisons and the choices that they
// make.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

void import_shape(const Site& site) {
  const Shape shape = site.shape(0);
  const int64_t rank = std::ssize(shape);
  const auto position = [&](int64_t given) {
    return std::clamp<int64_t>(given < 0 ? given + rank : given, 0, rank);
  };
  const int64_t start = position(site.node().integer("start", 0));
  const int64_t end = std::max(start, position(site.node().integer("end", rank)));
  site.define(Constant{{end - start}, true, {}, {shape.begin() + start, shape.begin() + end}});
}

void import_size(const Site& site) {
  site.define(Constant{{}, true, {}, {product(site.shape(0))}});
}

void import_constant(const Site& site) {
  if (site.node().numbers.size() != 1) fail("it needs one value.");
  site.define(Value{site.node().numbers.begin()->second});
}

void import_constant_of_shape(const Site& site) {
  const Constant zero{{}, false, {0}};
  const Constant& value = site.node().has("value") ? *site.node().numbers.at("value") : zero;
  if (value.size() != 1) fail("\"value\" must be one number.");
  site.define(value.gather(site.constant(0).as_ints(), [](const Ints&) { return 0; }));
}

void import_range(const Site& site) {
  const double start = site.scalar(0);
  const double count = std::ceil((site.scalar(1) - start) / site.scalar(2));
  if (!(std::abs(count) < 0x1p62)) fail("its range has no end.");
  limit_growth(static_cast<int64_t>(count));
  const Ints steps = axes_from(0, static_cast<size_t>(std::max(count, 0.0)));
  const Value counted = constant_value({{std::ssize(steps)}, true, {}, Constant{steps}.dims()});
  site.define(
      Formula(&site.builder(), counted).then(kMul, site.value(2)).then(kAdd, site.value(0)).value);
}

std::vector<bool> truths(const Constant& constant) {
  std::vector<bool> values;
  for (const Dim dim : constant.integers) values.push_back(!dim.is(0));
  for (const float value : constant.floats) values.push_back(value != 0);
  return values;
}

Constant booleans(const Ints& shape, const std::vector<bool>& values) {
  Constant result{shape, true};
  for (const bool value : values) result.integers.push_back({value ? 1 : 0});
  return result;
}

// Every floating-point type is held as float32, so a cast between two of them does nothing.
void define_floats(const Site& site) {
  if (!site.is_constant(0) || !site.constant(0).integer) return site.define(site.value(0));
  site.define(Constant{site.constant(0).shape, false, site.constant(0).as_floats()});
}

void import_cast(const Site& site) {
  const int64_t type = site.node().integer("to", 0);
  if (is_float_type(type)) return define_floats(site);
  if (!site.is_constant(0) || (!is_integer_type(type) && !is_bool_type(type))) {
    fail("\"to\" is {}, which is not supported here.\n  Keep the network in floating point.",
         onnx_type_name(type));
  }
  const Constant& source = site.constant(0);
  if (is_bool_type(type)) return site.define(booleans(source.shape, truths(source)));
  site.define(Constant{source.shape,
                       true,
                       {},
                       source.integer ? source.integers : Constant{source.as_ints()}.dims()});
}

void import_cast_like(const Site& site) {
  if (site.is_constant(1) && site.constant(1).integer) {
    fail("it casts to integers.\n  Export it as Cast.");
  }
  define_floats(site);
}

std::pair<Constant, Constant> broadcast_operands(const Site& site) {
  const Constant& left = site.constant(0);
  const Constant& right = site.constant(1);
  if (left.integer != right.integer) fail("its operands have different types.");
  const Ints shape = fixed_sizes(broadcast_shape(left.dims(), right.dims()));
  return {left.broadcast_to(shape), right.broadcast_to(shape)};
}

// An open size is positive, which is all that exporters ask of it.
std::partial_ordering order_of(Dim left, Dim right) {
  if (left.ragged != right.ragged || left.cross != right.cross) {
    const auto [open, other] = left.open() ? std::pair{left, right} : std::pair{right, left};
    if (other.open() || other.count >= open.count || open.count < 0) fixed_sizes({open});
  }
  return left.count <=> right.count;
}

auto comparison(bool (*holds)(std::partial_ordering)) {
  return [=](const Site& site) {
    const auto [left, right] = broadcast_operands(site);
    std::vector<bool> values(left.size());
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = holds(left.integer ? order_of(left.integers[i], right.integers[i])
                                     : left.floats[i] <=> right.floats[i]);
    }
    site.define(booleans(left.shape, values));
  };
}

auto logic(Function function) {
  return [=](const Site& site) {
    const auto [left, right] = broadcast_operands(site);
    site.define(combine(site.builder(), function, constant_value(left), constant_value(right)));
  };
}

void import_not(const Site& site) {
  std::vector<bool> values = truths(site.constant(0));
  values.flip();
  site.define(booleans(site.constant(0).shape, values));
}

auto rounding(float (*function)(float)) {
  return [=](const Site& site) {
    Constant result = site.constant(0);
    std::ranges::transform(result.floats, result.floats.begin(), function);
    site.define(std::move(result));
  };
}

template <typename T>
T with_sign_of(T divisor, T remainder) {
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

void import_mod(const Site& site) {
  auto [result, divisors] = broadcast_operands(site);
  const bool floors = site.node().integer("fmod", 0) == 0;
  for (size_t i = 0; i < result.floats.size(); ++i) {
    const float rest = std::fmod(result.floats[i], divisors.floats[i]);
    result.floats[i] = floors ? with_sign_of(divisors.floats[i], rest) : rest;
  }
  for (size_t i = 0; i < result.integers.size(); ++i) {
    const int64_t divisor = fixed_sizes({divisors.integers[i]})[0];
    if (divisor == 0) fail("it divides by zero.");
    const int64_t rest = divisor == -1 ? 0 : result.integers[i].count % divisor;
    if (rest != 0 && result.integers[i].open()) {
      throw GranuleTooSmall{formatted("its divisor is {}", divisor)};
    }
    result.integers[i] = {floors ? with_sign_of(divisor, rest) : rest};
  }
  site.define(std::move(result));
}

// PyTorch guards attention against a row that is all masked, which one with no mask cannot be.
void import_is_nan(const Site& site) {
  const auto* scores = std::get_if<Product>(&site.value(0));
  if (scores == nullptr || !scores->softmax) {
    fail(
        "it is supported only on the softmax of attention with no mask.\n"
        "  Export the model with eager attention, or at opset 23 or later.");
  }
  site.define(Nowhere{site.shape(0)});
}

// `value` where the condition is `wanted`, and zero elsewhere. Unlike a product with zero, this
// also removes an infinity.
Value kept_where(Builder& builder, const Constant& condition, bool wanted, const Value& value) {
  Constant high{condition.shape};
  for (const bool truth : truths(condition)) {
    high.floats.push_back(truth == wanted ? std::numeric_limits<float>::infinity() : 0);
  }
  Constant low = high;
  for (float& bound : low.floats) bound = -bound;
  return Formula(&builder, value)
      .then(kMin, constant_value(high))
      .then(kMax, constant_value(low))
      .value;
}

void import_where(const Site& site) {
  Builder& builder = site.builder();
  const Shape shape = broadcast_shape(site.shape(0), broadcast_shape(site.shape(1), site.shape(2)));
  const bool nowhere = std::holds_alternative<Nowhere>(site.value(0));
  const std::vector<bool> chosen = nowhere ? std::vector{false} : truths(site.constant(0));
  if (std::ranges::adjacent_find(chosen, std::not_equal_to{}) == chosen.end()) {
    return site.define(expand(builder, site.value(!chosen.empty() && chosen[0] ? 1 : 2), shape));
  }
  if (!site.is_constant(1) || !site.is_constant(2)) {
    const Value first = kept_where(builder, site.constant(0), true, site.value(1));
    return site.define(
        combine(builder, kAdd, first, kept_where(builder, site.constant(0), false, site.value(2))));
  }
  const Ints sizes = fixed_sizes(shape);
  const std::array sources{site.constant(2).broadcast_to(sizes),
                           site.constant(1).broadcast_to(sizes)};
  Constant result{sizes, sources[0].integer};
  for (const bool truth : truths(site.constant(0).broadcast_to(sizes))) {
    result.append_from(sources.at(truth ? 1 : 0), result.size());
  }
  site.define(std::move(result));
}

void import_scatter(const Site& site) {
  Constant result = site.constant(0);
  const Constant& updates = site.constant(2);
  const Ints indices = site.constant(1).as_ints();
  const int64_t depth = site.constant(1).shape.empty() ? 0 : site.constant(1).shape.back();
  if (depth < 1 || depth > result.rank()) fail("its indices do not suit its data.");
  const int64_t run = element_count({result.shape.begin() + depth, result.shape.end()});
  const int64_t count = std::ssize(indices) / depth;
  if (updates.integer != result.integer || std::cmp_not_equal(updates.size(), count * run)) {
    fail("its updates do not suit its indices.");
  }
  for (int64_t update = 0; update < count; ++update) {
    int64_t at = 0;
    for (int64_t axis = 0; axis < depth; ++axis) {
      at = at * result.shape[axis] +
           resolve_index(indices[update * depth + axis], result.shape[axis]);
    }
    const auto place = [&](const auto& from, auto& to) {
      if (!from.empty()) std::copy_n(&from[update * run], run, &to[at * run]);
    };
    place(updates.floats, result.floats);
    place(updates.integers, result.integers);
  }
  site.define(std::move(result));
}

void import_if(const Site& site) {
  const std::string name = site.scalar(0) != 0 ? "then_branch" : "else_branch";
  if (!site.node().graphs.contains(name)) fail("\"{}\" is missing.", name);
  const OnnxGraph& branch = *site.node().graphs.at(name);
  Scope& scope = site.scope();
  for (const auto& [own, constant] : branch.initializers) scope.define(own, constant);
  for (const OnnxNode& node : branch.nodes) {
    try {
      import_node(Site(node, scope));
    } catch (const UserError& error) {
      fail("in its {}, {}: {}", name, node.description(), error.what());
    }
  }
  for (size_t i = 0; i < branch.outputs.size(); ++i) {
    const std::string& own = branch.outputs[i];
    const bool same_name = i < site.node().outputs.size() && site.node().outputs[i] == own;
    if (same_name || !scope.values.contains(own)) continue;
    site.define(scope.values.at(own), i);
    const auto pass_on = [&](auto& facts) {
      if (facts.contains(own)) facts[site.node().outputs[i]] = facts.at(own);
    };
    pass_on(scope.item_axes);
    pass_on(scope.for_two_items);
  }
}

constexpr std::string_view kConstantsOnly = "Constants only.";

}  // namespace

OperatorTable constant_operators() {
  using Order = std::partial_ordering;
  return {
      {"And", {logic(kMin), "", kConstantsOnly}},
      {"Cast",
       {import_cast, "round_mode=down|nearest|up saturate to",
        "Between floating-point types it does not round. To int32, int64 or bool, constants "
        "only."}},
      {"CastLike",
       {import_cast_like, "round_mode=down|nearest|up saturate", "To a floating-point type."}},
      {"Ceil", {rounding([](float x) { return std::ceil(x); }), "", kConstantsOnly}},
      {"Constant", {import_constant, "value value_float value_floats value_int value_ints"}},
      {"ConstantOfShape", {import_constant_of_shape, "value", "Fixed sizes."}},
      {"Equal", {comparison([](Order order) { return std::is_eq(order); }), "", kConstantsOnly}},
      {"Floor", {rounding([](float x) { return std::floor(x); }), "", kConstantsOnly}},
      {"Greater", {comparison([](Order order) { return std::is_gt(order); }), "", kConstantsOnly}},
      {"GreaterOrEqual",
       {comparison([](Order order) { return std::is_gteq(order); }), "", kConstantsOnly}},
      {"If", {import_if, "else_branch then_branch", "A constant condition."}},
      {"IsNaN", {import_is_nan, "", "Only as PyTorch's guard on attention with no mask."}},
      {"Less", {comparison([](Order order) { return std::is_lt(order); }), "", kConstantsOnly}},
      {"LessOrEqual",
       {comparison([](Order order) { return std::is_lteq(order); }), "", kConstantsOnly}},
      {"Mod", {import_mod, "fmod", kConstantsOnly}},
      {"Not", {import_not, "", kConstantsOnly}},
      {"Or", {logic(kMax), "", kConstantsOnly}},
      {"Range", {import_range, "stash_type", kConstantsOnly}},
      {"Round", {rounding([](float x) { return std::nearbyint(x); }), "", kConstantsOnly}},
      {"ScatterND", {import_scatter, "reduction=none", kConstantsOnly}},
      {"Shape", {import_shape, "end start"}},
      {"Size", {import_size}},
      {"Where", {import_where, "", "A constant condition."}},
  };
}

}  // namespace ocrc::compiler
