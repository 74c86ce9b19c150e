// LSTM, GRU and RNN: one product for all the steps' inputs, and then the recurrence.
#include <algorithm>
#include <ranges>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using Cell = Recurrence::Cell;

enum Operand : uint8_t { kX, kW, kR, kBias, kLengths, kHidden, kCell, kPeepholes };

// Each function that takes an alpha or a beta takes the next of its list.
std::vector<Activation> listed_activations(const OnnxNode& node) {
  using enum Activation::Curve;
  std::array<size_t, 2> used{};
  const auto next = [&](size_t which, float otherwise) {
    const std::string name = which == 0 ? "activation_alpha" : "activation_beta";
    const auto given = node.has(name) ? node.numbers.at(name)->as_floats() : std::vector<float>{};
    return used.at(which) < given.size() ? given[used.at(which)++] : otherwise;
  };
  std::vector<Activation> activations;
  const std::string names = node.text("activations", "");
  for (const auto part : std::views::split(names, ',')) {
    const std::string_view name(part.begin(), part.end());
    if (name == "Sigmoid" || name == "Tanh") {
      activations.push_back({name == "Tanh" ? kTanh : kSigmoid});
    } else if (name == "HardSigmoid") {
      activations.push_back({kLine, next(0, 0.2F), next(1, 0.5F), 0, 1});
    } else {
      activations.push_back(name == "Relu" ? Activation{.least = 0}
                                           : Activation{kLine, next(0, 1), next(1, 0)});
    }
  }
  return activations;
}

void choose_activations(const OnnxNode& node, Recurrence& layer) {
  using enum Activation::Curve;
  layer.activations = {{{layer.cell == Cell::kPlain ? kTanh : kSigmoid}, {kTanh}, {kTanh}}};
  const std::vector<Activation> listed = listed_activations(node);
  const size_t each = layer.cell == Cell::kPlain ? 1 : layer.cell == Cell::kLstm ? 3 : 2;
  if (listed.empty()) return;
  if (listed.size() < each * layer.directions) fail("it lists too few activations.");
  std::copy_n(listed.begin(), each, layer.activations.begin());
  if (layer.directions == 2 && !std::equal(listed.data(), &listed[each], &listed[each])) {
    fail("its two directions have different activations.\n  Export them as two layers.");
  }
}

class RecurrentLayer {
 public:
  RecurrentLayer(const Site& site, Cell cell) : site_(site), builder_(site.builder()) {
    const OnnxNode& node = site.node();
    const std::string direction = node.text("direction", "forward");
    layer_ = {cell, direction == "bidirectional" ? 2 : 1, direction == "reverse"};
    layer_.clip = node.real("clip", layer_.clip);
    choose_activations(node, layer_);
    batch_first_ = node.integer("layout", 0) != 0;
    if (site.nonempty_shape(kX).size() != 3 || site.nonempty_shape(kR).size() != 3)
      fail("its input is {}, and should have three dimensions.", to_string(site.shape(kX)));
    shape_ = shape_of(builder_, steps_first(site.value(kX)));
    units_ = site.constant(kR).shape[2];
    layer_.units = static_cast<int>(round_up<int64_t>(units_, kGroupChannels));
    builder_.mixes_only(batch_first_ ? 1 : 0, batch_first_ ? 2 : 1);
  }

  void import() {
    const int64_t gates = layer_.gates();
    // The padding's units have no weights, so they reach nothing.
    layer_.weights =
        as_constant(padded(transpose(builder_, by_gate(kR, gates, units_), {0, 1, 3, 2}), {2, 3}))
            ->floats;
    const std::vector<TensorId> inputs{addends(), start()};
    const Dim directions{layer_.directions};
    const Dim room{layer_.units};
    const auto run = [&](bool last_state, Dim rows, const Shape& shape) {
      layer_.last_state = last_state;
      const Tensor output{rows, shape_[1], (last_state ? 2 : 1) * layer_.directions * layer_.units};
      return slice(builder_,
                   builder_.row_major_view(builder_.append(layer_, inputs, output), shape), 3, 0,
                   units_);
    };
    if (site_.wants(0)) {
      const Value steps = run(false, shape_[0], {shape_[0], shape_[1], directions, room});
      site_.define(transpose(builder_, steps, batch_first_ ? Ints{1, 0, 2, 3} : Ints{0, 2, 1, 3}));
    }
    if (!site_.wants(1) && !site_.wants(2)) return;
    const Value last = run(true, {}, {shape_[1], directions, {2}, room});
    for (const int64_t which : {0, 1}) {
      if (!site_.wants(1 + which)) continue;
      const Value state =
          reshape(builder_, slice(builder_, last, 2, which, 1), {shape_[1], directions, {units_}});
      site_.define(batch_first_ ? state : transpose(builder_, state, {1, 0, 2}), 1 + which);
    }
  }

 private:
  [[nodiscard]] Value steps_first(const Value& value) const {
    return batch_first_ ? transpose(builder_, value, {1, 0, 2}) : value;
  }

  [[nodiscard]] Value zeros(const Shape& shape) const {
    return expand(builder_, scalar_value(0), shape);
  }

  // With the units along these axes filled up to whole groups.
  [[nodiscard]] Value padded(Value value, const Ints& axes) const {
    for (const int64_t axis : axes) {
      Shape margin = shape_of(builder_, value);
      margin[axis] = {layer_.units - units_};
      value = concatenate(builder_, {value, zeros(margin)}, static_cast<int>(axis));
    }
    return value;
  }

  // A constant as [direction][gate][unit][depth]; zeros if it is absent.
  [[nodiscard]] Value by_gate(Operand input, int64_t gates, int64_t depth) const {
    const Shape shape{{layer_.directions}, {gates}, {units_}, {depth}};
    if (!site_.has(input)) return zeros(shape);
    const Shape given = site_.constant(input).dims();
    if (given.size() < 2 || given[0] != shape[0] || !given[1].is(gates * units_) ||
        product(given) != product(shape))
      fail("input \"{}\" has the wrong shape.", site_.node().inputs[input]);
    return reshape(builder_, as_floats(site_.value(input)), shape);
  }

  // What each step adds to the gates. Sets the layer's values for each unit.
  TensorId addends() {
    const int64_t gates = layer_.gates();
    const int64_t depth = fixed_sizes({shape_[2]})[0];
    const Value biases = by_gate(kBias, 2 * gates, 1);
    Value of_state = slice(builder_, biases, 1, gates, gates);
    Value own = by_gate(kPeepholes, 3, 1);
    if (layer_.cell == Cell::kGruResetAfter) {
      own = pick(builder_, of_state, 1, {2, 2, 2});
      of_state = combine(builder_, Function::kMul, of_state,
                         constant_value({{3, 1, 1}, false, {1, 1, 0}}));
    }
    layer_.unit_values = as_constant(padded(own, {2}))->floats;
    const Dim width{gates * layer_.directions * layer_.units};
    const Value bias = padded(
        combine(builder_, Function::kAdd, slice(builder_, biases, 1, 0, gates), of_state), {2});
    const Value weights =
        reshape(builder_, padded(by_gate(kW, gates, depth), {2}), {width, {depth}});
    const View steps = builder_.row_major_view(
        builder_.grid(settle(builder_, steps_first(site_.value(kX)))), shape_);
    const Value products = multiply(builder_, steps, transpose(builder_, weights, {1, 0}));
    return builder_.grid(settle(
        builder_, combine(builder_, Function::kAdd, products, reshape(builder_, bias, {width}))));
  }

  TensorId start() {
    const Dim batch{fixed_sizes({shape_[1]})[0]};
    const Shape shape{batch, {layer_.directions}, {units_}};
    const auto state = [&](Operand input) {
      Value value = site_.has(input) ? site_.value(input) : zeros(shape);
      if (site_.has(input) && !batch_first_ && site_.shape(input).size() == 3)
        value = transpose(builder_, value, {1, 0, 2});
      if (shape_of(builder_, value) != shape)
        fail("input \"{}\" has the wrong shape.", site_.node().inputs[input]);
      return padded(value, {2});
    };
    const Value states = concatenate(builder_, {state(kHidden), state(kCell)}, 2);
    const bool all_whole =
        !site_.has(kLengths) ||
        (site_.is_constant(kLengths) && site_.sizes(kLengths) == Shape(batch.count, shape_[0]));
    if (!all_whole && site_.shape(kLengths) != Shape{batch})
      fail("it needs a length for each sequence.");
    const Value lengths = all_whole ? expand(builder_, scalar_value(kMostExact), {batch})
                                    : as_floats(site_.value(kLengths));
    return builder_.grid(
        settle(builder_,
               concatenate(builder_,
                           {reshape(builder_, states,
                                    {{}, batch, {int64_t{2} * layer_.directions * layer_.units}}),
                            reshape(builder_, lengths, {{}, batch, {}})},
                           2)));
  }

  const Site& site_;
  Builder& builder_;
  Recurrence layer_;
  bool batch_first_ = false;
  Shape shape_;  // of the input, as [steps, batch, features]
  int64_t units_ = 0;
};

void import_gru(const Site& site) {
  const bool resets_after = site.node().integer("linear_before_reset", 0) != 0;
  RecurrentLayer(site, resets_after ? Cell::kGruResetAfter : Cell::kGru).import();
}

}  // namespace

std::string recurrent_attributes(std::string_view own) {
  return formatted(
      "activation_alpha activation_beta activations=Affine|HardSigmoid|Relu|Sigmoid|Tanh clip "
      "direction=bidirectional|forward|reverse hidden_size layout{}{}",
      own.empty() ? "" : " ", own);
}

OperatorTable recurrent_operators() {
  constexpr std::string_view kLimits = "Constant weights. The number of steps may be open.";
  return {
      {"GRU", {import_gru, recurrent_attributes("linear_before_reset"), kLimits}},
      {"LSTM",
       {[](const Site& site) { RecurrentLayer(site, Cell::kLstm).import(); },
        recurrent_attributes("input_forget=0"), kLimits}},
      {"RNN",
       {[](const Site& site) { RecurrentLayer(site, Cell::kPlain).import(); },
        recurrent_attributes(""), kLimits}},
  };
}

}  // namespace ocrc::compiler
