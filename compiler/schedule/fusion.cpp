#include "compiler/schedule/fusion.h"

#include <algorithm>

#include "compiler/ir/print.h"

namespace ocrc::compiler {

std::vector<const Stage*> Fusion::all_stages() const {
  std::vector<const Stage*> all;
  if (feed) all.push_back(&*feed);
  for (const Stage& stage : stages) all.push_back(&stage);
  return all;
}

std::vector<TensorId> Fusion::inputs() const {
  if (stages.empty()) return sink->inputs;
  std::vector<TensorId> found;
  std::vector<TensorId> seen;
  const auto note = [&](const std::vector<TensorId>& tensors) {
    for (const TensorId tensor : tensors) {
      if (std::ranges::count(seen, tensor) == 0) found.push_back(tensor);
      seen.push_back(tensor);
    }
  };
  for (const Stage* stage : all_stages()) {
    if (stage->node != nullptr) note(stage->node->inputs);
    seen.push_back(stage->value());
    note(stage->epilogue.tensors());
    seen.push_back(stage->result);
  }
  return found;
}

double flops_per_cell(const Graph& graph, const Stage& stage) {
  const Tensor& result = graph.tensors[stage.result];
  double per_pixel = result.channels;
  if (stage.node != nullptr && stage.node->weights() != nullptr) {
    per_pixel = 2.0 * static_cast<double>(stage.node->weights()->size());
  }
  if (const auto* layer = stage.node != nullptr ? stage.node->as<Recurrence>() : nullptr) {
    return 2.0 * static_cast<double>(layer->weights.size()) *
           static_cast<double>(graph.tensors[stage.node->inputs[0]].pixels().count);
  }
  if (stage.node != nullptr &&
      (stage.node->as<Rank>() != nullptr || stage.node->as<Scatter>() != nullptr))
    per_pixel *= graph.tensors[stage.node->inputs.back()].channels;
  return per_pixel * static_cast<double>(result.pixels().count);
}

std::vector<const Node*> nodes_of(const Graph& graph, const Stage& stage) {
  std::vector<const Node*> nodes;
  if (stage.node != nullptr) nodes.push_back(stage.node);
  const bool passes_through =
      stage.node == nullptr && stage.epilogue.tensors() == std::vector{stage.result};
  if (stage.result != stage.value() && !passes_through) {
    nodes.push_back(&graph.producer(stage.result));
  }
  return nodes;
}

std::string describe(const Graph& graph, const Fusion& fusion) {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
  for (const Stage* stage : fusion.all_stages()) {
    const int channels = graph.tensors[stage->result].channels;
    if (stage->node == nullptr) {
      add(formatted("pointwise{} {}", stage->epilogue.tensors().size(), channels));
    } else if (text.empty() && stage->node->as<Conv>() != nullptr) {
      add(formatted("{} {}>{}", kind_of(*stage->node),
                    graph.tensors[stage->node->inputs[0]].channels, channels));
    } else {
      add(formatted("{} {}", kind_of(*stage->node), channels));
    }
  }
  if (fusion.sink != nullptr) add(fusion.sums() ? "sums" : kind_of(*fusion.sink));
  return text;
}

}  // namespace ocrc::compiler
