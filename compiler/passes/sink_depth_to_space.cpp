#include <algorithm>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// A block-diagonal product wastes work on zeros, which pays only while it is this small.
constexpr int64_t kMostDiagonalWeights = 128 * 64;

// Rewrites `first` -> `second` as `work` on the blocked tensor, then depth-to-space by `block`.
void swap_with(Graph& graph, Node& first, Node& second, Operation work, int channels, Pair block) {
  graph.tensors[first.output] = graph.tensors[first.inputs[0]].with_channels(channels);
  first.operation = std::move(work);
  first.name = second.name;
  second.operation = Reblock{block, {1, 1}};
  second.inputs = {first.output};
}

void sink_past_pointwise(Graph& graph, Node& reblock, Node& reader) {
  const bool upsamples = !graph.tensors[reblock.output].same_pixels(graph.tensors[reader.output]);
  if (reader.inputs.size() != 1 || upsamples) return;
  const int channels = graph.tensors[reblock.inputs[0]].channels;
  Expression expression =
      reader.expression()->inlining(reblock.output, read_only(reblock.inputs[0]));
  for (Term& term : expression.terms) {
    const size_t period = term.values.size();
    if (period <= 1) continue;
    term.values.resize(channels);
    for (size_t i = period; i < term.values.size(); ++i) term.values[i] = term.values[i - period];
  }
  swap_with(graph, reblock, reader, Pointwise{expression}, channels, reblock.as<Reblock>()->from);
}

// depth-to-space -> 1x1 convolution -> depth-to-space becomes one convolution and one of them.
void sink_past_conv(Graph& graph, Node& reblock, Node& reader) {
  Node* next = graph.sole_reader(reader.output);
  if (next == nullptr || next->as<Reblock>() == nullptr || next->as<Reblock>()->to != Pair{1, 1}) {
    return;
  }
  const Pair outer = reblock.as<Reblock>()->from;
  const Pair inner = next->as<Reblock>()->from;
  const int phases = outer[0] * outer[1];
  const int inputs = graph.tensors[reblock.output].channels;
  const int outputs = graph.tensors[reader.output].channels;
  const int channels = graph.tensors[next->output].channels;
  const int64_t weight_count = int64_t{phases} * inputs * phases * outputs;
  if (weight_count > kMostDiagonalWeights) return;

  const Conv& conv = *reader.as<Conv>();
  Conv diagonal{
      {}, std::vector<float>(weight_count), std::vector<float>(size_t{1} * phases * outputs)};
  const Pair block{outer[0] * inner[0], outer[1] * inner[1]};
  for (int phase = 0; phase < phases; ++phase) {
    for (int output = 0; output < outputs; ++output) {
      const int row = phase / outer[1] * inner[0] + output / channels / inner[1];
      const int column = phase % outer[1] * inner[1] + output / channels % inner[1];
      const int placed = (row * block[1] + column) * channels + output % channels;
      diagonal.bias[placed] = conv.bias[output];
      for (int input = 0; input < inputs; ++input) {
        diagonal.weights[(phase * inputs + input) * phases * outputs + placed] =
            conv.weights[input * outputs + output];
      }
    }
  }
  swap_with(graph, reblock, reader, std::move(diagonal), phases * outputs, block);
  graph.tensors[reader.output] = graph.tensors[next->output];
  graph.redirect(next->output, reader.output);
  next->inputs.clear();
}

}  // namespace

void sink_depth_to_space(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (node.as<Reblock>() == nullptr || node.as<Reblock>()->to != Pair{1, 1}) continue;
    Node* reader = graph.sole_reader(node.output);
    if (reader == nullptr) continue;
    if (auto* next = reader->as<Reblock>(); next != nullptr && next->from == Pair{1, 1}) {
      next->from = node.as<Reblock>()->from;
      reader->inputs = node.inputs;
      if (next->from == next->to) graph.redirect(reader->output, node.inputs[0]);
    } else if (reader->expression() != nullptr) {
      sink_past_pointwise(graph, node, *reader);
    } else if (graph.is_dense(*reader)) {
      sink_past_conv(graph, node, *reader);
    }
  }
}

}  // namespace ocrc::compiler
