#include <optional>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

using Kind = AcrossChannels::Kind;

// The operands of the node behind `tensor`, if it applies just `function`.
std::optional<std::pair<Term, Term>> operands(const Graph& graph, TensorId tensor,
                                              Function function) {
  const Expression* expression =
      tensor == kNoTensor ? nullptr : graph.producer(tensor).expression();
  if (expression == nullptr || expression->result().function != function) return std::nullopt;
  const Term& result = expression->result();
  return std::pair{expression->terms[result.left],
                   result.right < 0 ? Term{} : expression->terms[result.right]};
}

TensorId averaged_by(const Graph& graph, TensorId tensor) {
  if (tensor == kNoTensor) return kNoTensor;
  const Node& node = graph.producer(tensor);
  const auto* across = node.as<AcrossChannels>();
  return across != nullptr && across->kind == Kind::kMean ? node.inputs[0] : kNoTensor;
}

}  // namespace

void raise_layer_norm(Graph& graph) {
  for (Node& node : graph.nodes) {
    const auto quotient = operands(graph, node.output, Function::kDiv);
    if (!quotient) continue;
    const TensorId centred = quotient->first.tensor;
    const auto difference = operands(graph, centred, Function::kSub);
    const auto root = operands(graph, quotient->second.tensor, Function::kSqrt);
    if (!difference || !root) continue;
    const TensorId input = difference->first.tensor;
    const auto padded = operands(graph, root->first.tensor, Function::kAdd);
    if (input == kNoTensor || averaged_by(graph, difference->second.tensor) != input || !padded ||
        !padded->second.is_scalar()) {
      continue;
    }
    const auto square = operands(graph, averaged_by(graph, padded->first.tensor), Function::kMul);
    if (!square || square->first.tensor != centred || square->second.tensor != centred) continue;
    node.operation = AcrossChannels{Kind::kLayerNorm, padded->second.values[0]};
    node.inputs = {input};
  }
}

}  // namespace ocrc::compiler
