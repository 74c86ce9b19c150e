#include "compiler/ir/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace ocrc::compiler {
namespace {

using enum Function;

bool compares(const Node& node) {
  return node.expression() != nullptr && node.expression()->uses({kEqual, kLess});
}

// The inputs whose values decide what a node takes.
std::span<const TensorId> deciding_inputs(const Node& node) {
  const std::span inputs(node.inputs);
  if (node.as<PickRows>() != nullptr) return inputs.first(1);
  if (node.as<PickChannels>() != nullptr || node.as<Scatter>() != nullptr)
    return inputs.subspan(1, 1);
  const bool all = compares(node) || node.as<Rank>() != nullptr || node.as<Suppress>() != nullptr;
  return inputs.first(all ? inputs.size() : 0);
}

// Its result is not exact, whatever its input is.
bool is_layer(const Node& node) {
  return (node.weights() != nullptr && !are_whole(*node.weights())) ||
         node.as<Attention>() != nullptr || node.as<Recurrence>() != nullptr;
}

bool keeps_integers(const Node& node) {
  if (const auto* input = node.as<Input>()) return input->type != Type::kFloat;
  if (const auto* fill = node.as<Fill>()) return are_whole(fill->values);
  if (const Expression* expression = node.expression()) {
    return std::ranges::all_of(expression->terms, [](const Term& term) {
      constexpr std::array kExact{kRead, kConstant, kAbs,   kAdd,  kSub, kMul,
                                  kMin,  kMax,      kEqual, kKeep, kLess};
      return are_whole(term.values) && std::ranges::count(kExact, term.function) > 0;
    });
  }
  return node.as<Copy>() != nullptr || node.as<Select>() != nullptr ||
         node.as<Concat>() != nullptr || node.as<Stack>() != nullptr ||
         (node.weights() != nullptr && are_whole(*node.weights()));
}

Response response_of(const Node& node, const std::vector<Response>& responses) {
  using enum Response;
  Response response = keeps_integers(node) ? kNone : kSmall;
  for (const TensorId input : node.inputs) response = std::max(response, responses[input]);
  if (node.expression() != nullptr && node.expression()->uses({kFloor, kRound, kTrunc}))
    response = std::max(response, kSteps);
  const auto may_move = [&](TensorId input) { return responses[input] != kNone; };
  return std::ranges::any_of(deciding_inputs(node), may_move) ? kChoice : response;
}

}  // namespace

bool are_whole(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return value == std::floor(value); });
}

std::vector<bool> exact_tensors(const Graph& graph) {
  std::vector<bool> exact(graph.tensors.size());
  const std::vector<int> sections = sections_of(graph);
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    const Node& node = graph.nodes[i];
    const bool loops = is_in_loop(sections[i]) || node.writes_state();
    if (node.output != kNoTensor)
      exact[node.output] = loops || (exact[node.output] && !is_layer(node));
    const Output* output = node.as<Output>();
    const bool passes_on =
        (output != nullptr ? output->type != Type::kFloat
                           : node.output != kNoTensor && exact[node.output] && !is_layer(node)) ||
        (node.expression() != nullptr && node.expression()->uses({kFloor, kTrunc}));
    for (const TensorId input : passes_on ? node.inputs : deciding_inputs(node))
      exact[input] = true;
    if (node.as<PickRows>() != nullptr && node.as<PickRows>()->blends) exact[node.inputs[1]] = true;
    if (node.as<Recurrence>() != nullptr) exact[node.inputs[1]] = true;  // it holds a length
  }
  return exact;
}

std::vector<Response> responses_of(const Graph& graph) {
  std::vector<Response> responses(graph.tensors.size());
  for (bool again = true; std::exchange(again, false);) {
    for (const Node& node : graph.nodes) {
      if (node.output == kNoTensor) continue;
      const Response response = std::max(responses[node.output], response_of(node, responses));
      responses[node.output] = response;
      if (node.as<Update>() != nullptr)
        again |= std::exchange(responses[node.inputs[1]], response) != response;
    }
  }
  return responses;
}

}  // namespace ocrc::compiler
