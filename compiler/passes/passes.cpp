#include "compiler/passes/passes.h"

namespace ocrc::compiler {
namespace {

struct Pass {
  const char* name;
  void (*run)(Graph&);
};

constexpr Pass kPasses[] = {
    {"raise_layer_norm", raise_layer_norm}, {"sink_depth_to_space", sink_depth_to_space},
    {"fold_affine", fold_affine},           {"merge_parallel_convs", merge_parallel_convs},
    {"fold_selects", fold_selects},         {"merge_joined_convs", merge_joined_convs},
    {"merge_pointwise", merge_pointwise},   {"raise_activations", raise_activations},
    {"block_inputs", block_inputs},         {"isolate_concat_parts", isolate_concat_parts},
    {"slice_in_place", slice_in_place},
};

}  // namespace

void optimise(Graph& graph, const PassObserver& after_each) {
  for (const Pass& pass : kPasses) {
    pass.run(graph);
    graph.remove_dead_nodes();
    if (after_each) after_each(pass.name, graph);
  }
}

std::vector<std::string> rewriting_pass_names() {
  std::vector<std::string> names;
  for (const Pass& pass : kPasses) names.emplace_back(pass.name);
  return names;
}

}  // namespace ocrc::compiler
