#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// Picks the same columns from each row of a matrix that is `width` wide.
std::vector<float> pick_columns(const std::vector<float>& matrix, size_t width,
                                const std::vector<int>& sources) {
  std::vector<float> picked;
  for (size_t row = 0; row < matrix.size(); row += width) {
    for (const int source : sources) picked.push_back(source < 0 ? 0 : matrix[row + source]);
  }
  return picked;
}

void fold_into_inputs(Conv& conv, size_t channels, const std::vector<int>& sources) {
  const size_t outputs = conv.bias.size();
  std::vector<float> weights(conv.window.taps() * channels * outputs);
  for (size_t row = 0; row < conv.window.taps() * sources.size(); ++row) {
    const int source = sources[row % sources.size()];
    if (source < 0) continue;
    const size_t new_row = row / sources.size() * channels + source;
    for (size_t i = 0; i < outputs; ++i) {
      weights[new_row * outputs + i] += conv.weights[row * outputs + i];
    }
  }
  conv.weights = std::move(weights);
}

}  // namespace

void fold_selects(Graph& graph) {
  for (Node& node : graph.nodes) {
    const auto* select = node.as<Select>();
    if (select == nullptr) continue;
    const TensorId input = node.inputs[0];
    const size_t channels = graph.tensors[input].channels;
    Conv* before = graph.producer(input).as<Conv>();
    Node* reader = graph.sole_reader(node.output);
    if (before != nullptr && graph.sole_reader(input) != nullptr) {
      before->weights = pick_columns(before->weights, channels, select->sources);
      before->bias = pick_columns(before->bias, channels, select->sources);
      graph.tensors[input] = graph.tensors[node.output];
    } else if (reader != nullptr && reader->as<Conv>() != nullptr &&
               4 * select->sources.size() >= 3 * channels) {
      // Only when few channels are dropped, since the convolution then multiplies them by zero.
      fold_into_inputs(*reader->as<Conv>(), channels, select->sources);
    } else {
      continue;
    }
    graph.redirect(node.output, input);
    node.inputs.clear();
  }
}

}  // namespace ocrc::compiler
