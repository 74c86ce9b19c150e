#include "compiler/backends/vulkan/tiles.h"

#include <cmath>

namespace ocrc::compiler {
bool walks_by_unit(const Graph& graph, const Fusion& fusion, int run) {
  return fusion.sums() ||
         (graph.batched && graph.tensors[fusion.result()].pixels().count % run != 0);
}

double typical_tiles(const Graph& graph, const Fusion& fusion, int run, int tile_pixels) {
  const Tensor& tensor = graph.tensors[fusion.result()];
  if (!walks_by_unit(graph, fusion, run)) {
    return std::ceil(typical_pixels(graph, tensor) / tile_pixels);
  }
  return typical_units(graph, tensor) * std::ceil(typical_unit_pixels(graph, tensor) / tile_pixels);
}

std::vector<int> depthwise_runs(const Node& node, const Tensor& output) {
  std::vector<int> runs{1};
  for (const int run : {2, 4, 8}) {
    if (node.as<Depthwise>()->window.dilation[0] == 1 && output.rows.count % run == 0) {
      runs.push_back(run);
    }
  }
  return runs;
}

HalfSums half_sums_of(const Graph& graph, const Node& node, const Target& target) {
  if (!target.float16_arithmetic || !graph.tensors[node.inputs[0]].half ||
      !graph.tensors[node.output].half) {
    return HalfSums::kNone;
  }
  return node.as<Conv>() != nullptr ? node.as<Conv>()->half_sums : node.as<Depthwise>()->half_sums;
}

std::string tuning_key(const Graph& graph, const Fusion& fusion) {
  const Tensor& result = graph.tensors[fusion.result()];
  return formatted("{} {}: {} at {}x{}", fusion.family == Family::kChain ? "chain" : "map",
                   result.half ? "f16" : "f32", describe(graph, fusion), to_string(result.rows),
                   to_string(result.columns));
}

}  // namespace ocrc::compiler
