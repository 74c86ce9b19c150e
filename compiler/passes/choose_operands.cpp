#include "compiler/passes/choose_operands.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/reference/interpreter.h"
#include "compiler/reference/narrow_products.h"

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

struct LayerErrors {
  double i8 = INFINITY;
  double bf16 = INFINITY;
};

bool keeps_to_budget(const Graph& graph, const Results& exact, const Results& narrow) {
  return std::ranges::all_of(graph.nodes, [&](const Node& sink) {
    if (sink.output != kNoTensor) return true;
    const std::vector<float>& wanted = exact.tensors[sink.inputs[0]].values;
    const std::vector<float>& found = narrow.tensors[sink.inputs[0]].values;
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
      error += (double{found[i]} - wanted[i]) * (double{found[i]} - wanted[i]);
      size += double{wanted[i]} * wanted[i];
    }
    if (graph.nodes[0].as<SampleImage>() == nullptr)
      return std::sqrt(error) <= kRelativeBudget * std::sqrt(size);
    const double budget = sink.as<ArgMax>() != nullptr ? kLogitBudget : kProbabilityBudget;
    return std::sqrt(error / static_cast<double>(wanted.size())) <= budget;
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

void choose_operands(Graph& graph, const std::vector<RgbPicture>& calibration) {
  std::map<Node*, LayerErrors> layers;
  for (Node& node : graph.nodes) {
    if (node.as<Conv>() == nullptr) continue;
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
