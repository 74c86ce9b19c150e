#include <optional>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// x * scale + shift, channel by channel.
struct Affine {
  std::vector<float> scale;
  std::vector<float> shift;
};

std::optional<Affine> as_affine(const Graph& graph, const Node& node) {
  const Expression* expression = node.expression();
  if (expression == nullptr || expression->terms.size() != 3 || expression->result().right < 0) {
    return std::nullopt;
  }
  const Term& constant = expression->terms[expression->result().right];
  if (constant.function != Function::kConstant) return std::nullopt;
  const size_t channels = graph.tensors[node.output].channels;
  Affine affine{std::vector<float>(channels, 1), std::vector<float>(channels, 0)};
  for (size_t channel = 0; channel < channels; ++channel) {
    const float value = constant.value(channel);
    switch (expression->result().function) {
      case Function::kAdd:
        affine.shift[channel] = value;
        break;
      case Function::kSub:
        affine.shift[channel] = -value;
        break;
      case Function::kMul:
        affine.scale[channel] = value;
        break;
      case Function::kDiv:
        affine.scale[channel] = 1 / value;
        break;
      default:
        return std::nullopt;
    }
  }
  return affine;
}

// Conv and Depthwise both keep the output channel as their weights' last index.
template <typename Convolution>
bool fold_into_outputs(Convolution* convolution, const Affine& affine) {
  if (convolution == nullptr) return false;
  const size_t channels = affine.scale.size();
  for (size_t row = 0; row < convolution->weights.size(); row += channels) {
    for (size_t i = 0; i < channels; ++i) convolution->weights[row + i] *= affine.scale[i];
  }
  for (size_t i = 0; i < channels; ++i) {
    convolution->bias[i] = convolution->bias[i] * affine.scale[i] + affine.shift[i];
  }
  return true;
}

void fold_into_inputs(Conv& conv, const Affine& affine) {
  const size_t outputs = conv.bias.size();
  for (size_t input = 0; input < affine.scale.size(); ++input) {
    for (size_t output = 0; output < outputs; ++output) {
      float& weight = conv.weights[input * outputs + output];
      conv.bias[output] += weight * affine.shift[input];
      weight *= affine.scale[input];
    }
  }
}

// Takes a folded node out at once, so that its input's readers are counted rightly.
void bypass(Graph& graph, Node& node) {
  graph.redirect(node.output, node.inputs[0]);
  node.inputs.clear();
}

}  // namespace

void fold_affine(Graph& graph) {
  for (Node& node : graph.nodes) {
    const auto affine = as_affine(graph, node);
    if (!affine || graph.sole_reader(node.inputs[0]) == nullptr) continue;
    Node& producer = graph.producer(node.inputs[0]);
    if (fold_into_outputs(producer.as<Conv>(), *affine) ||
        fold_into_outputs(producer.as<Depthwise>(), *affine)) {
      bypass(graph, node);
    }
  }
  graph.remove_dead_nodes();
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    Node& node = graph.nodes[i];
    const auto affine = as_affine(graph, node);
    Node* reader = affine ? graph.sole_reader(node.output) : nullptr;
    // The factor that ends a GELU or a hard-swish stays, for raise_activations to find.
    if (reader == nullptr || !graph.is_dense(*reader) ||
        (node.expression()->is_activation() &&
         graph.producer(node.inputs[0]).expression() != nullptr)) {
      continue;
    }
    fold_into_inputs(*reader->as<Conv>(), *affine);
    bypass(graph, node);
  }
}

}  // namespace ocrc::compiler
