// Quantised operators, as the arithmetic on floats that they stand for, with every rounding kept.
#include <algorithm>
#include <utility>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/composer.h"
#include "compiler/import/operators.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

using enum Function;

// A scale or a zero point, ready to broadcast over the first input.
Value spread(const Site& site, size_t input) {
  Builder& builder = site.builder();
  if (!site.has(input)) return scalar_value(0);
  const Value value = as_floats(site.value(input));
  const Shape own = site.shape(input);
  const Shape shape = site.shape(0);
  if (product(own).is(1)) return reshape(builder, value, {});
  const int axis = resolve_axis(site.node().integer("axis", 1), shape.size());
  const int64_t size = fixed_sizes({shape[axis]})[0];
  const int64_t block = site.node().integer("block_size", 0);
  if (block <= 0 && own == Shape{shape[axis]}) {
    Shape along(shape.size() - axis);
    along[0] = own[0];
    return reshape(builder, value, along);
  }
  if (block <= 0 || own.size() != shape.size() || !own[axis].is(ceil_div(size, block)))
    fail("input \"{}\" has the wrong shape.", site.node().inputs[input]);
  Ints blocks = axes_from(0, size);
  for (int64_t& index : blocks) index /= block;
  return pick(builder, value, axis, blocks);
}

Value quantised(const Formula& x, const Value& scale, const Value& zero, Type type) {
  const auto [least, most] = levels_of(type);
  return x.then(kDiv, scale).then(kRound).then(kAdd, zero).within(least, most).value;
}

void import_quantise(const Site& site) {
  const int64_t code = site.node().integer("output_dtype", 0);
  const Type type = site.has(2) ? site.type(2) : code != 0 ? type_of(code) : Type::kUint8;
  if (type == Type::kFloat || type == Type::kOther)
    fail(
        "it quantises to floating point, which is not supported.\n  Quantise the model to "
        "integers.");
  const Formula x(&site.builder(), as_floats(site.value(0)));
  site.define_as(type, quantised(x, spread(site, 1), spread(site, 2), type));
}

void import_dequantise(const Site& site) {
  const Formula x(&site.builder(), as_floats(site.value(0)));
  site.define_as(Type::kFloat, x.then(kSub, spread(site, 2)).then(kMul, spread(site, 1)).value);
}

void import_dynamic_quantise(const Site& site) {
  Builder& builder = site.builder();
  builder.mixes_only(0, 0);
  const Formula x(&builder, builder.whole(site.view(0)));
  const auto reach = [&](float sign) {
    const Value top = reduce(builder, x.then(kMul, sign).value, AcrossChannels::Kind::kMax,
                             axes_from(0, site.shape(0).size()));
    return Formula(&builder, reshape(builder, top, {})).then(kMax, 0);
  };
  const Formula below = reach(-1);
  const Formula range = reach(1).then(kAdd, below.value);
  // All zeros get a scale of 1.
  const Formula is_spread = Formula(&builder, scalar_value(1)).then(kKeep, range.value);
  const Formula scale = range.then(kDiv, 255).then(kSub, is_spread.then(kSub, 1).value);
  const Value zero = quantised(below, scale.value, scalar_value(0), Type::kUint8);
  site.define_as(Type::kUint8, quantised(x, scale.value, zero, Type::kUint8));
  if (site.wants(1)) site.define_as(Type::kFloat, scale.value, 1);
  if (site.wants(2)) site.define_as(Type::kUint8, zero, 2);
}

// The steps that all the other operators are made of.
class Steps {
 public:
  explicit Steps(const Site& site) : call(site.scope()), site_(&site) {}

  [[nodiscard]] std::optional<Known> input(size_t index) const {
    return site_->has(index) ? std::optional(site_->known(index)) : std::nullopt;
  }
  [[nodiscard]] Known floats(size_t index) const {
    return call("Cast", {site_->known(index)}, {{"to", 1}});
  }

  [[nodiscard]] Known real(size_t values, size_t scale, size_t zero, int64_t axis = -1) const {
    return call("DequantizeLinear", {input(values), input(scale), input(zero)}, {{"axis", axis}});
  }
  // Of a value, and the scale and the zero point that follow it.
  [[nodiscard]] Known real(size_t values) const { return real(values, values + 1, values + 2); }
  [[nodiscard]] Known centred(size_t values, size_t zero, int64_t axis) const {
    return call("DequantizeLinear", {input(values), Known{scalar_value(1)}, input(zero)},
                {{"axis", axis}});
  }

  // The node's own attributes go to a node of another type.
  [[nodiscard]] OnnxNode as(const std::string& type) const {
    OnnxNode node = site_->node();
    node.type = type;
    node.numbers.erase("channels_last");
    node.numbers.erase("opset");
    return node;
  }

  // Without a zero point, the result has the type of input `like`.
  void define_quantised(const Known& result, size_t scale, size_t like = 0) const {
    const Known zero = input(scale + 1).value_or(Known{integer_value(0), site_->type(like)});
    site_->define_known(call("QuantizeLinear", {result, input(scale), zero}));
  }
  void define_integers(Known result) const {
    result.type = Type::kInt32;
    site_->define_known(std::move(result));
  }
  void define_with_bias(const Known& result, size_t bias) const {
    site_->define_known(site_->has(bias) ? call("Add", {result, input(bias)}) : result);
  }

  Composer call;

 private:
  const Site* site_;
};

// With `operands` inputs, each followed by its scale and zero point, and then the result's.
auto quantised_form(const std::string& type, size_t operands) {
  return [=](const Site& site) {
    const Steps steps(site);
    Composer::Operands inputs;
    for (size_t i = 0; i < operands; ++i) inputs.emplace_back(steps.real(3 * i));
    const int64_t opset =
        std::exchange(site.scope().opset, site.node().integer("opset", site.opset()));
    const Known result = steps.call(steps.as(type), inputs);
    site.scope().opset = opset;
    steps.define_quantised(result, 3 * operands);
  };
}

void import_linear_conv(const Site& site) {
  const Steps steps(site);
  std::optional<Known> bias;
  if (site.has(8))
    bias =
        steps.call("Mul", {steps.floats(8), steps.call("Mul", {steps.input(1), steps.input(4)})});
  steps.define_quantised(
      steps.call(steps.as("Conv"), {steps.real(0), steps.real(3, 4, 5, 0), bias}), 6);
}

void import_linear_matmul(const Site& site) {
  const Steps steps(site);
  steps.define_quantised(steps.call("MatMul", {steps.real(0, 1, 2, -2), steps.real(3)}), 6);
}

void import_integer_conv(const Site& site) {
  const Steps steps(site);
  steps.define_integers(
      steps.call(steps.as("Conv"), {steps.centred(0, 2, 1), steps.centred(1, 3, 0)}));
}

void import_integer_matmul(const Site& site) {
  const Steps steps(site);
  steps.define_integers(steps.call("MatMul", {steps.centred(0, 2, -2), steps.centred(1, 3, -1)}));
}

void import_matmul_to_float(const Site& site) {
  const Steps steps(site);
  steps.define_with_bias(steps.call("MatMul", {steps.real(0, 2, 4, -2), steps.real(1, 3, 5)}), 6);
}

void import_dynamic_matmul(const Site& site) {
  const Steps steps(site);
  const auto levels =
      steps.call.several({.type = "DynamicQuantizeLinear"}, {steps.input(0)}, {true, true, true});
  steps.define_with_bias(
      steps.call("MatMul", {steps.call("DequantizeLinear", levels), steps.real(1)}), 4);
}

void import_gemm(const Site& site) {
  const Steps steps(site);
  const int64_t columns = site.node().integer("transB", 0) != 0 ? 0 : 1;
  Known result = steps.call(steps.as("Gemm"), {steps.real(0), steps.real(3, 4, 5, columns)});
  if (site.has(6)) {
    const Known unit = steps.call("Mul", {steps.call("Mul", {steps.input(1), steps.input(4)}),
                                          Known{scalar_value(site.node().real("alpha", 1))}});
    result = steps.call("Add", {result, steps.call("Mul", {steps.floats(6), unit})});
  }
  site.has(7) ? steps.define_quantised(result, 7) : site.define_known(result);
}

void import_concat(const Site& site) {
  const Steps steps(site);
  Composer::Operands parts;
  for (size_t input = 2; input < site.node().inputs.size(); input += 3)
    parts.emplace_back(steps.real(input));
  steps.define_quantised(steps.call(steps.as("Concat"), parts), 0, 2);
}

void import_where(const Site& site) {
  const Steps steps(site);
  steps.define_quantised(steps.call("Where", {steps.input(0), steps.real(1), steps.real(4)}), 7, 1);
}

void import_dynamic_lstm(const Site& site) {
  Builder& builder = site.builder();
  const Steps steps(site);
  Composer::Operands inputs;
  for (size_t input = 0; input < 8; ++input) inputs.push_back(steps.input(input));
  // The weights are [direction][depth][gates]. A scale is for a direction, or for each of its
  // gates.
  for (const size_t weights : {1, 2}) {
    if (site.constant(weights).rank() != 3) fail("its weights must have three dimensions.");
    const auto factors = [&](size_t input) {
      const Dim directions = site.shape(weights)[0];
      const auto each = divide(product(site.shape(input)), directions);
      if (!each) fail("input \"{}\" has the wrong shape.", site.node().inputs[input]);
      return reshape(builder, as_floats(site.value(input)), {directions, {}, *each});
    };
    const Formula real = Formula(&builder, as_floats(site.value(weights)))
                             .then(kSub, factors(7 + 2 * weights))
                             .then(kMul, factors(6 + 2 * weights));
    inputs[weights] = Known{transpose(builder, real.value, {0, 2, 1})};
  }
  const auto results =
      steps.call.several(steps.as("LSTM"), inputs, {site.wants(0), site.wants(1), site.wants(2)});
  for (size_t i = 0; i < results.size(); ++i) {
    if (const auto& result = results[i]) site.define_known(*result, i);
  }
}

// Weights of [column][block][bytes], with several in a byte from its lowest bits up.
void import_packed_matmul(const Site& site) {
  const OnnxNode& node = site.node();
  const int64_t bits = node.integer("bits", 4);
  const int64_t block = node.integer("block_size", 0);
  const Ints shape{node.integer("K", 0), node.integer("N", 0)};
  if (block < 1 || block > kMostElements || element_count(shape) == 0)
    fail("its sizes are invalid.");
  if (site.has(4)) fail("g_idx is not supported.\n  Quantise the model without reordering.");
  const int64_t blocks = ceil_div(shape[0], block);
  const Ints bytes = site.constant(1).as_ints();
  const std::vector<float> scales = site.constant(2).as_floats();
  const bool packs_zeros = site.has(3) && site.type(3) != Type::kFloat;
  const int64_t zeros_in_column = packs_zeros ? round_up(blocks, 8 / bits) : blocks;
  const std::vector<float> zeros =
      site.has(3) ? site.constant(3).as_floats()
                  : std::vector(scales.size(), static_cast<float>(1 << (bits - 1)));
  if (std::ssize(bytes) * 8 != element_count({shape[1], blocks, block}) * bits ||
      std::ssize(scales) != shape[1] * blocks ||
      std::ssize(zeros) * (packs_zeros ? 8 / bits : 1) != shape[1] * zeros_in_column) {
    fail("its weights do not suit its sizes.");
  }
  const auto unpacked = [&](const auto& packed, int64_t index) {
    return static_cast<float>(static_cast<int64_t>(packed[index * bits / 8]) >> (index * bits % 8) &
                              ((1 << bits) - 1));
  };
  Constant weights{shape};
  for_each_position(shape, [&](const Ints& at) {
    const int64_t zero = at[1] * zeros_in_column + at[0] / block;
    const float level = unpacked(bytes, at[1] * blocks * block + at[0]) -
                        (packs_zeros ? unpacked(zeros, zero) : zeros[zero]);
    weights.floats.push_back(level * scales[at[1] * blocks + at[0] / block]);
  });
  const Steps steps(site);
  steps.define_with_bias(
      steps.call("MatMul", {steps.input(0), Known{constant_value(std::move(weights))}}), 5);
}

}  // namespace

OperatorTable quantised_operators() {
  using enum Operator::Kind;
  const std::string window =
      "auto_pad=NOTSET|SAME_LOWER|SAME_UPPER|VALID kernel_shape pads strides";
  const Operator quantise{import_quantise, "axis block_size output_dtype precision saturate",
                          "To integers."};
  const Operator dequantise{import_dequantise, "axis block_size output_dtype", "From integers."};
  OperatorTable table{
      {"ConvInteger",
       {import_integer_conv, window + " dilations group", "As for `Conv`.", kComposed}},
      {"DequantizeLinear", dequantise},
      {"DynamicQuantizeLinear",
       {import_dynamic_quantise, "", "Each item of an open batch has a scale of its own.",
        kFolded}},
      {"MatMulInteger", {import_integer_matmul, "", "", kComposed}},
      {"QLinearConv",
       {import_linear_conv, window + " dilations group", "As for `Conv`.", kComposed}},
      {"QLinearMatMul", {import_linear_matmul, "", "", kComposed}},
      {"QuantizeLinear", quantise},
  };
  const OperatorTable of_onnx_runtime{
      {"DynamicQuantizeLSTM",
       {import_dynamic_lstm, recurrent_attributes("input_forget=0"),
        "Only its weights are quantised."}},
      {"DynamicQuantizeMatMul", {import_dynamic_matmul}},
      {"MatMulIntegerToFloat", {import_matmul_to_float}},
      {"MatMulNBits",
       {import_packed_matmul, "K N accuracy_level bits=2|4|8 block_size", "No `g_idx`."}},
      {"QGemm", {import_gemm, "alpha transA transB"}},
      {"QLinearAdd", {quantised_form("Add", 2)}},
      {"QLinearAveragePool",
       {quantised_form("AveragePool", 1), window + " ceil_mode channels_last=0 count_include_pad"}},
      {"QLinearConcat", {import_concat, "axis"}},
      {"QLinearGlobalAveragePool", {quantised_form("GlobalAveragePool", 1), "channels_last=0"}},
      {"QLinearLeakyRelu", {quantised_form("LeakyRelu", 1), "alpha"}},
      {"QLinearMul", {quantised_form("Mul", 2)}},
      {"QLinearSigmoid", {quantised_form("Sigmoid", 1)}},
      {"QLinearSoftmax", {quantised_form("Softmax", 1), "axis opset"}},
      {"QLinearWhere", {import_where}},
  };
  for (const auto& [type, known] : of_onnx_runtime)
    (table["com.microsoft." + type] = known).kind = kComposed;
  table["com.microsoft.DequantizeLinear"] = dequantise;
  table["com.microsoft.QuantizeLinear"] = quantise;
  return table;
}

}  // namespace ocrc::compiler
