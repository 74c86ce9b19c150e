#include "compiler/ir/print.h"

namespace ocrc::compiler {
namespace {

std::string windowed(std::string_view name, const Window& window) {
  std::string text = formatted("{}{}x{}", name, window.size[0], window.size[1]);
  if (window.stride != Pair{1, 1}) text += formatted("/{}x{}", window.stride[0], window.stride[1]);
  return text;
}

struct KindOf {
  std::string operator()(const Input&) const { return "input"; }
  std::string operator()(const SampleImage&) const { return "sample"; }
  std::string operator()(const Fill&) const { return "fill"; }
  std::string operator()(const Pointwise&) const { return "pointwise"; }
  std::string operator()(const Conv& conv) const { return windowed("conv", conv.window); }
  std::string operator()(const Depthwise& op) const { return windowed("depthwise", op.window); }
  std::string operator()(const Pool& pool) const {
    return windowed(pool.average ? "average" : "max", pool.window);
  }
  std::string operator()(const Mean&) const { return "mean"; }
  std::string operator()(const AcrossChannels& op) const {
    static constexpr std::array kNames{"channel_mean", "channel_sum", "channel_max", "softmax",
                                       "layer_norm"};
    return kNames.at(static_cast<size_t>(op.kind));
  }
  std::string operator()(const Attention&) const { return "attention"; }
  std::string operator()(const Concat&) const { return "concat"; }
  std::string operator()(const Select& op) const { return op.in_place ? "slice" : "select"; }
  std::string operator()(const Stack&) const { return "stack"; }
  std::string operator()(const Reblock&) const { return "reblock"; }
  std::string operator()(const Resize&) const { return "resize"; }
  std::string operator()(const Copy&) const { return "copy"; }
  std::string operator()(const MatMul&) const { return "matmul"; }
  std::string operator()(const PickRows&) const { return "pick_rows"; }
  std::string operator()(const PickChannels&) const { return "pick_channels"; }
  std::string operator()(const Scatter&) const { return "scatter"; }
  std::string operator()(const Rank&) const { return "rank"; }
  std::string operator()(const Suppress&) const { return "suppress"; }
  std::string operator()(const Largest&) const { return "largest"; }
  std::string operator()(const Reverse&) const { return "reverse"; }
  std::string operator()(const Recurrence& op) const {
    return std::array{"rnn", "lstm", "gru", "gru"}.at(static_cast<size_t>(op.cell));
  }
  std::string operator()(const Carry&) const { return "carry"; }
  std::string operator()(const Update&) const { return "update"; }
  std::string operator()(const Output&) const { return "output"; }
  std::string operator()(const MapOutput&) const { return "map_output"; }
  std::string operator()(const ArgMax&) const { return "argmax"; }
};

}  // namespace

std::string kind_of(const Node& node) { return std::visit(KindOf{}, node.operation); }

std::string to_string(const Graph& graph, const Node& node) {
  std::string text;
  if (node.output != kNoTensor) {
    const Tensor& tensor = graph.tensors[node.output];
    text = formatted("%{}: {}{} = ", node.output, tensor.half ? "f16" : "f32",
                     to_string(Shape{tensor.rows, tensor.columns, Dim{tensor.channels}}));
  }
  if (const Expression* expression = node.expression()) {
    text += to_string(*expression);
  } else {
    text += kind_of(node);
    for (const TensorId input : node.inputs) text += formatted(" %{}", input);
  }
  return formatted("{}  # {}\n", text, node.name);
}

std::string to_string(const Graph& graph) {
  std::string text = formatted("program {}, granule {}\n", graph.name, graph.granule);
  for (const Node& node : graph.nodes) text += "  " + to_string(graph, node);
  return text;
}

}  // namespace ocrc::compiler
