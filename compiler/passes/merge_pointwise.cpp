#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

// A value that is broadcast is small: computing it once beats computing it for every reader.
bool is_broadcast(const Tensor& from, const Tensor& to) {
  return from.channels != to.channels || (from.pixels().is(1) && !to.pixels().is(1));
}

}  // namespace

void merge_pointwise(Graph& graph) {
  // Backwards, so that a value with several readers is seen after those have merged into one.
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    Node& node = graph.nodes[i];
    Node* reader = node.expression() != nullptr ? graph.sole_reader(node.output) : nullptr;
    if (reader == nullptr || reader->expression() == nullptr ||
        is_broadcast(graph.tensors[node.output], graph.tensors[reader->output])) {
      continue;
    }
    Expression merged = reader->expression()->inlining(node.output, *node.expression());
    if (merged.tensors().size() > kMostTensorsRead) continue;
    reader->set_expression(std::move(merged));
    node.inputs.clear();
  }
}

}  // namespace ocrc::compiler
