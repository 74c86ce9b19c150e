#include <algorithm>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {

void merge_joined_convs(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.as<Concat>() == nullptr) continue;
    const Node& first = graph.producer(node.inputs[0]);
    if (!std::ranges::all_of(node.inputs, [&](TensorId part) {
          const Node& producer = graph.producer(part);
          return producer.as<Conv>() != nullptr && producer.inputs == first.inputs &&
                 producer.as<Conv>()->window == first.as<Conv>()->window &&
                 graph.sole_reader(part) != nullptr;
        })) {
      continue;
    }
    const size_t outputs = graph.tensors[node.output].channels;
    const size_t rows = first.as<Conv>()->weights.size() / first.as<Conv>()->bias.size();
    Conv merged{first.as<Conv>()->window, std::vector<float>(rows * outputs),
                std::vector<float>(outputs)};
    size_t at = 0;
    for (const TensorId part : node.inputs) {
      const Conv& conv = *graph.producer(part).as<Conv>();
      const size_t width = conv.bias.size();
      std::ranges::copy(conv.bias, &merged.bias[at]);
      for (size_t row = 0; row < rows; ++row) {
        std::copy_n(&conv.weights[row * width], width, &merged.weights[row * outputs + at]);
      }
      at += round_up<size_t>(width, kGroupChannels);
    }
    node = {first.name, std::move(merged), first.inputs, node.output};
  }
}

}  // namespace ocrc::compiler
