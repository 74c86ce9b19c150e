#include "compiler/plan/expectation.h"

#include <algorithm>
#include <cmath>

#include "compiler/passes/passes.h"
#include "compiler/plan/origins.h"
#include "compiler/plan/self_test.h"

namespace ocrc::compiler {

Expectation expectation_of(const Graph& imported) {
  Graph graph = imported;
  optimise(graph);
  const std::vector<Response> responses = responses_of(graph);
  const std::vector<int> sections = sections_of(graph);
  const std::vector<Probe> probes = self_test_probes(graph);
  Expectation expected{.cross = static_cast<uint32_t>(probes[0].cross),
                       .allowed = probes[0].allowed,
                       .inputs = input_bytes(probes, ribs_in_granule(graph))};
  for (const Probe& probe : probes) {
    expected.item_granules.push_back(probe.granules);
    const auto ports = interpret(imported, probe).ports;
    expected.outputs.resize(ports.size());
    for (size_t i = 0; i < ports.size(); ++i) {
      std::ranges::copy(ports[i], std::back_inserter(expected.outputs[i]));
    }
    const Results results = interpret(graph, probe);
    for (const Node& node : graph.nodes) {
      if (node.output == kNoTensor) continue;
      std::vector<float>& values = expected.tensors[tensor_key(graph, node.output)];
      if (responses[node.output] <= Response::kSmall &&
          !is_in_loop(sections[&node - graph.nodes.data()]))
        std::ranges::copy(results.tensors[node.output].values, std::back_inserter(values));
    }
  }
  auto output = expected.outputs.begin();
  for (const Node& node : graph.nodes) {
    if (node.output != kNoTensor) continue;
    const auto end = node.as<ArgMax>() != nullptr ? expected.outputs.end() : output + 1;
    for (; output != end; ++output) {
      if (responses[node.inputs[0]] > Response::kSmall) std::ranges::fill(*output, NAN);
    }
  }
  return expected;
}

}  // namespace ocrc::compiler
