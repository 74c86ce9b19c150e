#include "compiler/backends/vulkan/map_tiles.h"

#include <cmath>
#include <numbers>
#include <set>

#include "compiler/backends/vulkan/tiles.h"
#include "compiler/same_math.h"

namespace ocrc::compiler {
namespace {

// Estimated cycles. The figures only have to rank tiles; a tuning table overrides them.
constexpr double kMemoryLatency = 500;
constexpr double kWorkgroupCost = 150;

struct Work {
  std::vector<int> runs{1};
  double per_pixel = 20;  // instructions for one channel group
  double per_run = 30;
  double waits = 1;  // loads that follow one another
};

Work work_of(const Graph& graph, const Stage& stage, const Target& target) {
  if (stage.node == nullptr) return {{1, 2, 4}};
  if (const auto* depthwise = stage.node->as<Depthwise>()) {
    const Window& window = depthwise->window;
    return {depthwise_runs(*stage.node, graph.tensors[stage.result]),
            20 + 4.0 * window.taps() + 12.0 * window.size[1] * window.stride[0],
            30 + 8.0 * window.taps() + 12.0 * window.size[1] * (window.size[0] - window.stride[0]),
            window.size[1] > 3 ? window.size[1] : 1.0};
  }
  if (const auto* conv = stage.node->as<Conv>()) {
    const double depth = conv->window.taps() * graph.tensors[stage.node->inputs[0]].groups();
    Work work{{1}, 20 + 60 * depth, 30 + 100 * depth, depth / 2};
    for (int run = 2; run <= target.max_register_pixels; run *= 2) work.runs.push_back(run);
    // Three pixels may fit where four do not.
    if (has_few_registers(target) && target.max_register_pixels > 2) work.runs.push_back(3);
    return work;
  }
  return {};
}

// Fitted to Mesa's compiler for Mali, which has the fewest; scripts/check-targets tests it.
int registers_of(const MapTile& tile, const Graph& graph, const Fusion& fusion,
                 const Target& target) {
  constexpr int kFloatGroup = 8;
  const int half_group = target.half_pairs ? kFloatGroup / 2 : kFloatGroup;
  const Node* node = fusion.stages[0].node;
  int held = 10 + (fusion.sums() ? 2 * kFloatGroup : 0) + (fusion.classifies() ? 5 * tile.run : 0);
  if (node == nullptr || (node->as<Conv>() == nullptr && node->as<Depthwise>() == nullptr)) {
    return held + kFloatGroup * tile.run;
  }
  const HalfSums sums = half_sums_of(graph, *node, target);
  const int sum = sums == HalfSums::kAll ? half_group : kFloatGroup;
  if (const auto* depthwise = node->as<Depthwise>()) {
    const Window& window = depthwise->window;
    const int loads = (tile.run - 1) * window.stride[0] + window.size[0];
    const int taps = std::min(window.size[0], (tile.run - 1) * window.stride[0] + 1);
    // Intel's compiler loads a whole column at once, in whichever order it is written.
    const bool streams = has_few_registers(target) && target.half_pairs;
    return held + 8 + sum * (tile.run + 1 + (streams ? taps : loads));
  }
  const int operand = sums == HalfSums::kNone ? kFloatGroup : half_group;
  const int part = sums == HalfSums::kWithinGroups ? half_group : 0;
  const int address = graph.is_dense(*node) ? 0 : 5;
  return held + operand + tile.run * (sum + part + operand + address);
}

double cost_of(const MapTile& tile, const Work& work, double tiles, int groups,
               const Fusion& fusion, const Target& target) {
  const double workgroups = tiles * ceil_div(groups, tile.groups);
  const double passes = std::ceil(1.0 * tile.runs * tile.groups / tile.threads);
  const double per_thread =
      passes * (work.per_run + work.per_pixel * tile.run) + (fusion.sums() ? 120 : 0);
  const double subgroups = ceil_div(tile.threads, target.subgroup_size);
  // Few channel groups in a tile make short, scattered reads.
  const double scatter = tile.groups < std::min(groups, 4) ? 1.5 : 1;
  const double throughput =
      workgroups * (subgroups * per_thread * scatter / 4 + kWorkgroupCost) / target.cores;
  const double latency = passes * work.waits * kMemoryLatency + 2 * per_thread;
  // One workgroup later adds up all of an item's partial sums.
  const double partials = fusion.sums() ? tiles * groups / 16 : 0;
  const double misfit =
      std::abs(same::log(1.0 * tile.threads / target.workgroup_size)) / std::numbers::ln2;
  const double code = 1.0 * target.instruction_cost * 80 * tile.run;
  return (throughput + latency + partials + code) * (1 + 0.1 * misfit);
}

}  // namespace

std::string MapTile::name() const {
  return formatted("run{} runs{} groups{} threads{}", run, runs, groups, threads);
}

std::vector<MapTile> map_tiles(const Graph& graph, const Fusion& fusion, const Target& target) {
  const int groups = graph.tensors[fusion.result()].groups();
  const Work work = work_of(graph, fusion.stages[0], target);
  const int most_threads = std::min(target.max_workgroup_invocations, 2 * target.workgroup_size);
  std::vector<MapTile> tiles;
  for (const int run : work.runs) {
    if (fusion.classifies()) {
      for (const int blocks : {4, 8, 16}) {
        tiles.push_back(
            {run, target.workgroup_size / 4, ceil_div(groups, blocks), target.workgroup_size});
      }
      continue;
    }
    std::set<int> widths{std::min(groups, 8), std::min(groups, 16)};
    for (int blocks = 1; blocks <= 6; ++blocks) widths.insert(ceil_div(groups, blocks));
    for (const int width : widths) {
      if (width < std::min(groups, 4)) continue;
      for (const int slots : {1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128}) {
        const int threads = width * slots;
        if (threads > most_threads || 4 * threads < target.workgroup_size) continue;
        for (int passes = 1; passes <= (fusion.sums() ? 4 : 1); passes *= 2) {
          tiles.push_back({run, slots * passes, width, threads});
        }
      }
    }
  }
  std::erase_if(tiles, [&](const MapTile& tile) {
    return tile.run > 1 && registers_of(tile, graph, fusion, target) > target.registers;
  });
  for (MapTile& tile : tiles) {
    tile.cost = cost_of(tile, work, typical_tiles(graph, fusion, tile.run, tile.run * tile.runs),
                        groups, fusion, target);
  }
  return tiles;
}

}  // namespace ocrc::compiler
