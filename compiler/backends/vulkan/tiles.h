// What the tiles of both kernel families have in common: how one is ranked and chosen.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/error.h"
#include "compiler/schedule/fusion.h"

namespace ocrc::compiler {

// True when each tile must stay inside one granule or item. Sums need that; so does a run that
// would otherwise start at different pixels of an item in different batches, since a driver may
// round the unrolled copies of one formula differently.
bool walks_by_unit(const Graph& graph, const Fusion& fusion, int run);
// How many tiles cover a typical batch.
double typical_tiles(const Graph& graph, const Fusion& fusion, int run, int tile_pixels);

// The run lengths that a depthwise convolution can use, in rising order.
std::vector<int> depthwise_runs(const Node& node, const Tensor& output);

// Kernels then work some things out again, rather than hold them.
inline bool has_few_registers(const Target& target) { return target.registers < 100; }

// How much of a convolution in registers, dense or depthwise, is summed in FP16.
HalfSums half_sums_of(const Graph& graph, const Node& node, const Target& target);

// Names everything that decides which tile is fastest.
std::string tuning_key(const Graph& graph, const Fusion& fusion);

// The tile that the target measured to be best, or else the one with the least estimated cost.
template <typename Tile>
Tile choose_tile(const std::vector<Tile>& tiles, const Target& target, const std::string& key) {
  ensure(!tiles.empty(), "a kernel has no tile");
  if (const auto tuned = target.tiles.find(key); tuned != target.tiles.end()) {
    const auto found = std::ranges::find(tiles, tuned->second, &Tile::name);
    if (found != tiles.end()) return *found;
  }
  return *std::ranges::min_element(tiles, {}, &Tile::cost);
}

}  // namespace ocrc::compiler
