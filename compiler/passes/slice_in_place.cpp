#include <algorithm>

#include "compiler/passes/passes.h"

namespace ocrc::compiler {

void slice_in_place(Graph& graph) {
  for (Node& node : graph.nodes) {
    auto* select = node.as<Select>();
    if (select == nullptr) continue;
    const std::vector<int>& sources = select->sources;
    const int end = sources.back() + 1;
    select->in_place =
        sources[0] % kGroupChannels == 0 &&
        (end % kGroupChannels == 0 || end == graph.tensors[node.inputs[0]].channels) &&
        std::ranges::adjacent_find(sources, [](int a, int b) { return b != a + 1; }) ==
            sources.end() &&
        std::ranges::none_of(graph.readers(node.output), &Node::joins_in_place);
  }
}

}  // namespace ocrc::compiler
