#include <set>
#include <utility>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {

void isolate_concat_parts(Graph& graph) {
  for (Node& node : graph.nodes) {
    if (auto* concat = node.as<Concat>()) {
      const Node* reader = graph.sole_reader(node.output);
      concat->apart = node.inputs.size() == 2 && reader != nullptr && reader->as<Conv>() != nullptr;
    }
  }
  std::set<TensorId> placed;
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (node.as<Update>() != nullptr) placed.insert(node.output);  // where its state is
    for (TensorId& part : node.inputs) {
      if (node.joins_in_place() && !placed.insert(part).second) {
        part = graph.append(node.name, Pointwise{read_only(part)}, {part}, graph.tensors[part]);
      }
    }
    graph.nodes.push_back(std::move(node));
  }
}

}  // namespace ocrc::compiler
