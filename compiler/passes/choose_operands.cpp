#include "compiler/passes/choose_operands.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

#include "compiler/ir/sensitivity.h"
#include "compiler/reference/interpreter.h"
#include "compiler/reference/narrow_products.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

// Below these, packing a narrow type costs about what it saves.
constexpr double kLeastNarrowWork = 1e6;  // multiplications in a typical batch
constexpr size_t kLeastI8Weights = 16384;

// The most that one layer may add, as a relative error. These are tried in turn, until the error of
// the whole network is within its budget.
struct Limits {
  double i8;
  double bf16;
};
constexpr Limits kTrials[] = {{0.03, 0.01}, {0, 0.01}, {0, 0.002}};

// Root mean squares. With these, PP-OCR's scores stay within their own noise, and a plain network
// within half of what FP16 is allowed.
constexpr double kLogitBudget = 0.1;
constexpr double kProbabilityBudget = 0.01;
constexpr double kRelativeBudget = 5e-3;
constexpr double kPlainLogitBudget = 0.01;

struct LayerErrors {
  double i8 = INFINITY;
  double bf16 = INFINITY;
};

template <typename Term>
double root_mean_square(size_t count, const Term& term) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const double value = term(i);
    sum += value * value;
  }
  return std::sqrt(sum / static_cast<double>(count));
}

// A softmax or sigmoid that the probe saturates hides the error that an input nearer to a tie
// would show. The logarithm of its result does not.
bool keeps_logits(const std::vector<float>& wanted, const std::vector<float>& found) {
  if (!std::ranges::all_of(wanted, [](float value) { return value >= 0 && value <= 1; }))
    return true;
  const auto logarithm = [](float value) { return same::log(std::max(value, FLT_MIN)); };
  return root_mean_square(wanted.size(), [&](size_t i) {
           return logarithm(found[i]) - logarithm(wanted[i]);
         }) <= kPlainLogitBudget;
}

bool keeps_to_budget(const Graph& graph, const Results& exact, const Results& narrow) {
  const auto keeps = [&](const Node& sink, TensorId tensor) {
    const std::vector<float>& wanted = exact.tensors[tensor].values;
    const std::vector<float>& found = narrow.tensors[tensor].values;
    const double error =
        root_mean_square(wanted.size(), [&](size_t i) { return found[i] - wanted[i]; });
    if (graph.nodes[0].as<SampleImage>() != nullptr)
      return error <= (sink.as<ArgMax>() != nullptr ? kLogitBudget : kProbabilityBudget);
    const double size = root_mean_square(wanted.size(), [&](size_t i) { return wanted[i]; });
    return error <= kRelativeBudget * size && keeps_logits(wanted, found);
  };
  // A choice that the probe leaves alone says nothing of others, so what it is made from counts
  // too.
  const std::vector<Response> responses = responses_of(graph);
  return std::ranges::all_of(graph.nodes, [&](const Node& node) {
    return std::ranges::all_of(node.inputs, [&](TensorId input) {
      const bool counts =
          node.output == kNoTensor ||
          (responses[node.output] == Response::kChoice && responses[input] != Response::kChoice);
      return !counts || keeps(node, input);
    });
  });
}

LayerErrors measure(const Graph& graph, Node& node, const Results& exact) {
  Conv& conv = *node.as<Conv>();
  const Array& input = exact.tensors[node.inputs[0]];
  conv.input_means = channel_means(input);
  const auto error_with = [&](Operands operands) {
    conv.operands = operands;
    return narrowing_error(conv, input, exact.tensors[node.output]);
  };
  LayerErrors errors{.bf16 = error_with(Operands::kBf16)};
  if (graph.is_dense(node) && conv.weights.size() >= kLeastI8Weights)
    errors.i8 = error_with(Operands::kI8);
  return errors;
}

}  // namespace

void choose_operands(Graph& graph, const Calibration& calibration) {
  std::map<Node*, LayerErrors> layers;
  const std::vector<bool> must_be_exact = exact_tensors(graph);
  for (Node& node : graph.nodes) {
    if (node.as<Conv>() == nullptr || must_be_exact[node.output]) continue;
    const Tensor& output = graph.tensors[node.output];
    const auto weights = static_cast<double>(node.weights()->size());
    // With one pixel, the weights are read once for each item and the time is theirs.
    if (weights * (output.pixels().is(1) ? 1 : typical_pixels(graph, output)) >= kLeastNarrowWork)
      layers[&node];
  }
  if (layers.empty()) return;
  const Probe probe = usual_probe(graph, calibration);
  const Results exact = interpret(graph, probe);
  for (auto& [node, errors] : layers) errors = measure(graph, *node, exact);

  const auto apply = [&](Limits limits) {
    bool changed = false;
    for (const auto& [node, errors] : layers) {
      const Operands operands = errors.i8 < limits.i8       ? Operands::kI8
                                : errors.bf16 < limits.bf16 ? Operands::kBf16
                                                            : Operands::kF32;
      changed = std::exchange(node->as<Conv>()->operands, operands) != operands || changed;
    }
    return changed;
  };
  apply({0, 0});
  for (const Limits limits : kTrials) {
    if (apply(limits) && keeps_to_budget(graph, exact, interpret(graph, probe))) return;
  }
  apply({0, 0});
}

}  // namespace ocrc::compiler
