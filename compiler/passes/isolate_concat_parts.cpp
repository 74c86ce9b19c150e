#include <set>
#include <utility>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {

void isolate_concat_parts(Graph& graph) {
  std::set<TensorId> placed;
  for (Node& node : std::exchange(graph.nodes, {})) {
    for (TensorId& part : node.inputs) {
      if (node.as<Concat>() != nullptr && !placed.insert(part).second) {
        part = graph.append(node.name, Pointwise{read_only(part)}, {part}, graph.tensors[part]);
      }
    }
    graph.nodes.push_back(std::move(node));
  }
}

}  // namespace ocrc::compiler
